"""One document's editor, problems, view and REPL, which all follow typing."""

import asyncio
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList

import languages
from kit import DiagnosticError
from litetui.app.edit.editor import Editor
from litetui.app.edit.find_bar import FindBar
from litetui.app.edit.fuel_meter import FuelMeter
from litetui.app.edit.live_results import LiveResults
from litetui.app.edit.problems import Problems
from litetui.app.edit.repl_pane import ReplPane
from litetui.app.keys import bindings
from litetui.app.plain import tell
from litetui.app.surroundings import Surroundings
from litetui.app.views import view_for
from litetui.app.views.base import OutcomeView
from litetui.editing.document import Document

# What is shown at each press of the zoom key: the editor's side, and the view.
_ARRANGEMENTS = ((True, True), (False, True), (True, False))


class DocumentPane(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = bindings("pane")

    def __init__(self, document: Document, surroundings: Surroundings) -> None:
        super().__init__()
        self.document = document
        self.language = language = languages.find(document.language)
        self.editor = Editor(language, document.source, surroundings)
        self.problems, self.view = Problems(), view_for(language.name)
        limit = language.default_fuel if surroundings.fuel is None else surroundings.fuel
        self.meter = FuelMeter(limit, language.fuel_per)
        self.repl = ReplPane(language, document, surroundings)
        self._writing = Vertical(self.editor, self.repl, classes="writing")
        self._find_bar: FindBar | None = None
        self._arrangement = 0
        self.results = LiveResults(self.editor, self.problems, self.meter, self.view, surroundings)

    def compose(self) -> ComposeResult:
        yield Horizontal(self._writing, self.view)
        yield self.problems
        yield self.meter

    def on_mount(self) -> None:
        self.editor.after_change = self._edited
        # After the first frame, which loading the evaluator would otherwise hold up.
        self.call_after_refresh(self.results.refresh)

    def on_unmount(self) -> None:
        self.results.abandon()

    def action_toggle_repl(self) -> None:
        self._reveal_editor()
        (self.editor if self.repl.has_focus_within else self.repl.line).focus()

    async def action_find(self) -> None:
        if self._find_bar is None:
            self._find_bar = FindBar(self.editor)
            await self._writing.mount(self._find_bar, after=self.editor)
        self._reveal_editor()
        self._find_bar.display = True
        self._find_bar.focus()

    def action_next_problem(self) -> None:
        placed = [(place, n) for n, place in enumerate(self.problems.places) if place]
        if later := [each for each in placed if each[0] > self.editor.cursor_location] or placed:
            self._go_to_problem(min(later)[1])

    def action_zoom(self) -> None:
        self._show_arrangement((self._arrangement + 1) % len(_ARRANGEMENTS))
        (self.view if self._arrangement == 1 else self.editor).focus()

    @work
    async def action_format(self) -> None:
        source = self.editor.text
        try:
            formatted = await asyncio.to_thread(self.language.format, source)
        except DiagnosticError:
            tell(self, "Only a program that parses can be formatted.")
            return
        if formatted != source == self.editor.text:
            self.editor.replace_all(formatted)

    def _edited(self) -> None:
        self.document.source = self.editor.text
        self.results.refresh()

    @on(OptionList.OptionSelected, "Problems")
    def _problem_chosen(self, event: OptionList.OptionSelected) -> None:
        self._go_to_problem(event.option_index)

    @on(OutcomeView.Ran)
    def _driven(self, event: OutcomeView.Ran) -> None:
        self.results.show_run(event.fuel_used, event.profile)

    def _go_to_problem(self, number: int) -> None:
        self.problems.highlighted = number
        if place := self.problems.places[number]:
            self._reveal_editor()
            self.editor.move_cursor(self.editor.clamp_visitable(place), center=True)
            self.editor.focus()

    def _reveal_editor(self) -> None:
        if not self._writing.display:
            self._show_arrangement(0)

    def _show_arrangement(self, number: int) -> None:
        self._arrangement = number
        self._writing.display, self.view.display = _ARRANGEMENTS[number]
