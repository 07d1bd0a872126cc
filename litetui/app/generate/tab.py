"""The Generate tab: a spec goes in, and verified candidates come out."""

import asyncio
from dataclasses import replace
from threading import Event
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input, OptionList, Select, Static

import languages
from kit import Cancelled
from languages.record import Conditions
from litetui.app.dialogs import Pick
from litetui.app.generate.candidate_list import STYLES, CandidateList, Entry
from litetui.app.generate.model_picker import ModelPicker
from litetui.app.generate.preview import Preview
from litetui.app.keys import bindings
from litetui.app.picker import Picker
from litetui.app.plain import complaining, plain, tell
from litetui.app.surroundings import Surroundings
from litetui.app.tab import WorkTab
from litetui.app.typing_order import LineField
from litetui.editing.document import Document
from litetui.errors import UserError, describe
from litetui.generation.candidates import MARKS, Candidate, overall_verdict
from litetui.generation.checks import check_for
from litetui.generation.generate import Listener, Request, generate
from litetui.generation.kept_tasks import keep_task
from litetui.repl.history import History
from litetui.scripts import load_script

_CHECK_HINTS = {
    "prooflite": "Optional check, hidden from the model: the values that it should print",
    "stratlite": "Optional check: your own candles, which ctrl+t chooses",
    "applite": "Optional check, hidden from the model: click Add; exact Count: 1; hides Count: 0",
}
_SECONDS_BETWEEN_DRAWS = 0.1
_MOST_RECALLED = 100


class _Progress(Listener):
    """Written by the generating thread, and read by the tab at its own pace."""

    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self.message, self.cancel = "sampling", Event()

    def status(self, message: str) -> None:
        self.message = message

    def draft(self, number: int, source: str) -> None:
        self.entries[number] = source
        self.message = self.message if "budget" in self.message else "sampling"

    def verified(self, number: int, candidate: Candidate) -> None:
        self.entries[number] = candidate


class GenerateTab(WorkTab):
    BINDINGS: ClassVar[list[BindingType]] = bindings("generate")

    def __init__(self, surroundings: Surroundings) -> None:
        super().__init__()
        self._surroundings = surroundings
        self._languages = Picker(
            [(n, n) for n in languages.NAMES], allow_blank=False, compact=True, id="language"
        )
        self.models, self.candidates, self._preview = ModelPicker(), CandidateList(), Preview()
        self._spec = LineField(
            placeholder="What should the program do? Enter generates.", id="spec"
        )
        self._check, self._verdict = LineField(compact=True, id="check"), Static(id="verdict")
        self._progress: _Progress | None = None
        # What the candidates on show answer.
        self._asked: tuple[Request, Conditions] | None = None

    @property
    def language_name(self) -> str:
        return self._languages.selection or languages.NAMES[0]

    def compose(self) -> ComposeResult:
        yield Horizontal(self._languages, self.models, classes="tools")
        yield self._spec
        yield self._check
        yield self._verdict
        yield Horizontal(self.candidates, self._preview)

    def on_mount(self) -> None:
        self.set_interval(_SECONDS_BETWEEN_DRAWS, self._show_progress)

    def on_unmount(self) -> None:
        self.action_cancel()

    def action_owners(self) -> dict[str, Widget]:
        return {"generate": self}

    def focus_main(self) -> None:
        if script := self._surroundings.recorded_script:
            with self._languages.prevent(Select.Changed):
                self._languages.value = "applite"
            self._check.value, self._surroundings.recorded_script = script, None
        self._suit_language()
        # Not `focus`, which would wait behind any letters typed while the tab was loading.
        self.screen.set_focus(self._spec)

    def use_model(self, name: str, language: str) -> None:
        self._languages.value = language
        self.models.use(name, language)
        self._suit_language()

    def action_cancel(self) -> None:
        if self._progress:
            self._progress.cancel.set()

    def action_edit_candidate(self) -> None:
        if self._asked and isinstance(chosen := self.candidates.chosen, Candidate):
            self.post_message(
                self.EditWanted(Document.generated(self._asked[0].language.name, chosen.source))
            )

    @work
    async def action_keep_task(self) -> None:
        chosen = self.candidates.chosen
        with complaining(self):
            if not (self._asked and isinstance(chosen, Candidate) and chosen.passed):
                raise UserError("only a candidate that passed can be kept as a task")
            request = self._asked[0]
            script = request.check.script if request.check else ()
            path = await asyncio.to_thread(
                keep_task, request.language, request.spec, chosen.source, script
            )
            tell(self, f"Kept as a task in {path}")

    @work
    async def action_history(self) -> None:
        specs = [*dict.fromkeys(reversed(self._history().entries()))][:_MOST_RECALLED]
        if not specs:
            tell(self, f"No {self.language_name} spec has been asked for yet.")
        elif (chosen := await self.app.push_screen_wait(Pick("Earlier specs", specs))) is not None:
            self._spec.value = specs[chosen]
            self._spec.focus()

    @on(Select.Changed, "#language")
    def _language_chosen(self) -> None:
        if self._check.placeholder != _CHECK_HINTS[self.language_name]:
            self._check.clear()
        self._suit_language()

    @on(OptionList.OptionHighlighted, "CandidateList")
    def _show_chosen(self) -> None:
        if self._asked:
            self._preview.show(self.candidates.chosen, self._asked[0].language, self._asked[1])

    @on(OptionList.OptionSelected, "CandidateList")
    def _open_chosen(self) -> None:
        self.action_edit_candidate()

    @on(Input.Submitted)
    @work
    async def _generate(self) -> None:
        self.action_cancel()
        self._progress = progress = _Progress()
        self._show_entries([])
        verdict, style, best_first = "Cancelled.", "", list[Candidate]()
        try:
            request, conditions = self._asked = self._request()
            self._history().add(request.spec)
            model = await asyncio.to_thread(self.models.model, self.models.selection)
            cancellable = replace(conditions, cancel=progress.cancel)
            best_first = await asyncio.to_thread(generate, model, request, cancellable, progress)
            status = best_first[0].status
            verdict, style = f"{MARKS[status]} {overall_verdict(best_first)}", STYLES[status]
        except (UserError, OSError) as error:
            verdict, style = describe(error), "$text-error"
        except Cancelled:
            pass
        if progress is self._progress:
            self._progress = None
            self._verdict.update(plain(verdict, style))
            verified = [
                each for each in dict(progress.entries).values() if isinstance(each, Candidate)
            ]
            self._show_entries([*(best_first or verified)], from_the_top=True)
            if best_first and self.has_focus_within:
                self.candidates.focus()

    def _request(self) -> tuple[Request, Conditions]:
        language, typed = languages.find(self.language_name), self._check.value.strip()
        conditions = replace(self._surroundings.conditions(language), hosted=False, fuel=None)
        expected = typed if typed and language.name == "prooflite" else None
        script = load_script(typed) if typed and language.name == "applite" else None
        return Request(
            language, self._spec.value, check=check_for(language, conditions, expected, script)
        ), conditions

    def _history(self) -> History:
        return History(f"{self.language_name}-specs")

    def _suit_language(self) -> None:
        name = self.language_name
        self._check.placeholder, self._check.disabled = _CHECK_HINTS[name], name == "stratlite"
        self.models.list_for(name)

    def _show_progress(self) -> None:
        if progress := self._progress:
            self._verdict.update(plain(f"{progress.message}… Esc cancels."))
            self._show_entries([entry for _, entry in sorted(dict(progress.entries).items())])

    def _show_entries(self, entries: list[Entry], *, from_the_top: bool = False) -> None:
        self.candidates.show(entries, from_the_top=from_the_top)
        self._show_chosen()


def new_tab(surroundings: Surroundings) -> WorkTab:
    return GenerateTab(surroundings)
