"""The Generate tab: a spec goes in, and verified candidates come out."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, OptionList, Select, Static

import languages
from kit import Cancelled
from languages.record import Conditions
from litetui.app.plain import plain
from litetui.editing.document import Document
from litetui.errors import UserError, describe
from litetui.generation.candidates import Candidate, overall_verdict
from litetui.generation.generate import Request, find_model, generate
from litetui.training.run_index import finished_runs

# Only a candidate that met the user's check gets the tick and the green.
_LOOKS = {
    "checked": ("✓ met check", "bold $text-success"),
    "unchecked": ("? unchecked", "$text-warning"),
    "rejected": ("✗ rejected", "$text-error"),
}
_PREVIEW_CHARACTERS = 4000


class GenerateTab(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "Cancel", show=False)]

    @dataclass
    class Chosen(Message):
        document: Document

    def __init__(self, conditions: Callable[[str], Conditions]) -> None:
        super().__init__()
        self._conditions = conditions
        self._cancel = Event()
        self._candidates: list[Candidate] = []
        self._candidates_language = ""

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            names = [(name, name) for name in languages.NAMES]
            yield Select(names, allow_blank=False, compact=True, id="language")
            yield Select[str]([], prompt="latest finished run", compact=True, id="model")
        yield Input(placeholder="What should the program do? Enter generates.", id="spec")
        check = "Optional check, hidden from the model: the output that you expect"
        yield Input(placeholder=check, compact=True, id="expected")
        yield Static(id="verdict")
        with Horizontal():
            yield OptionList()
            with VerticalScroll(classes="preview"):
                yield Static(id="preview")

    def on_mount(self) -> None:
        self.query_one(OptionList).border_title = "Candidates"
        self.query_one(OptionList).border_subtitle = "Enter edits"

    def on_unmount(self) -> None:
        self.action_cancel()

    def focus_main(self) -> None:
        self._list_models()
        self.query_one("#spec").focus()

    def action_cancel(self) -> None:
        self._cancel.set()

    @on(Select.Changed, "#language")
    def _list_models(self) -> None:
        picker = self.query_one("#model", Select)
        runs, chosen = finished_runs(self._language), picker.selection
        picker.set_options((plain(run.path.name), str(run.path)) for run in runs)
        if any(str(run.path) == chosen for run in runs):
            picker.value = chosen
        self.query_one("#expected").display = self._language == "prooflite"
        if not self._candidates:
            missing = f"No model knows {self._language} yet. Press F4 and train one."
            self._say(plain("" if runs else missing, "$text-warning"))

    @on(Input.Submitted)
    def _start(self) -> None:
        self._cancel.set()
        self._cancel = Event()
        self._candidates_language = self._language
        self._list([])
        self._say(plain("Sampling… Esc cancels."))
        self._generate(self._cancel)

    @on(OptionList.OptionHighlighted)
    def _preview(self, event: OptionList.OptionHighlighted) -> None:
        for candidate in self._candidates[event.option_index :][:1]:
            verdict = plain(candidate.verdict, _LOOKS[candidate.status][1])
            output = candidate.outcome.text[:_PREVIEW_CHARACTERS].rstrip()
            gives = plain("it gives:\n", "dim") + plain(output) if output else None
            parts = plain(candidate.source.rstrip()), gives, verdict
            self.query_one("#preview", Static).update(Content("\n\n").join(filter(None, parts)))

    @on(OptionList.OptionSelected)
    def _open(self, event: OptionList.OptionSelected) -> None:
        language, source = self._candidates_language, self._candidates[event.option_index].source
        self.post_message(self.Chosen(Document.generated(language, source)))

    @property
    def _language(self) -> str:
        return str(self.query_one("#language", Select).value)

    @work
    async def _generate(self, cancel: Event) -> None:
        language, model = self._language, self.query_one("#model", Select).selection
        spec, check = self.query_one("#spec", Input).value, self.query_one("#expected", Input)
        expected = check.value if check.display and check.value.strip() else None
        loop = asyncio.get_running_loop()

        def arrived(candidate: Candidate) -> None:
            if not cancel.is_set():
                self._list([*self._candidates, candidate])

        def hand_over(candidate: Candidate) -> None:
            loop.call_soon_threadsafe(arrived, candidate)

        def run() -> list[Candidate]:
            request = Request(language, spec, find_model(language, model), expected=expected)
            return generate(request, replace(self._conditions(language), cancel=cancel), hand_over)

        ranked = []
        try:
            ranked = await asyncio.to_thread(run)
            verdict = plain(overall_verdict(ranked), _LOOKS[ranked[0].status][1])
        except Cancelled:
            verdict = plain("Cancelled.")
        except (UserError, OSError) as error:
            verdict = plain(describe(error), "$text-error")
        if cancel is self._cancel:
            self._say(verdict)
            if ranked:
                self._list(ranked)
                if self.has_focus_within:
                    self.query_one(OptionList).focus()

    def _list(self, candidates: list[Candidate]) -> None:
        self._candidates = candidates
        self.query_one("#preview", Static).update()
        rows = self.query_one(OptionList).set_options(map(_row, candidates))
        rows.highlighted = 0 if candidates else None

    def _say(self, verdict: Content) -> None:
        self.query_one("#verdict", Static).update(verdict)


def _row(candidate: Candidate) -> Content:
    label, style = _LOOKS[candidate.status]
    detail = f"{candidate.agreeing} agree" if candidate.agreeing else candidate.rung
    return plain(f"{label:<12}", style) + plain(detail, "dim")
