"""One document's editor, problems, view and REPL, which all follow typing."""

import asyncio
from dataclasses import replace
from threading import Event
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, TextArea

import languages
from kit import Cancelled, Diagnostic, DiagnosticError, SourceMap
from kit.machine import stop_if_set
from languages.core.analysis import Analysis
from languages.record import Conditions, Outcome
from litetui.app.edit.editor import Editor
from litetui.app.edit.find_bar import FindBar
from litetui.app.edit.fuel_meter import FuelMeter
from litetui.app.edit.problems import Problems
from litetui.app.edit.repl_pane import ReplPane
from litetui.app.keys import bindings
from litetui.app.plain import tell
from litetui.app.surroundings import Surroundings
from litetui.app.views import view_for
from litetui.app.views.base import OutcomeView
from litetui.editing.document import Document
from litetui.editing.line_fuel import fuel_by_line

# What is shown at each press of the zoom key: the editor's side, and the view.
_ARRANGEMENTS = ((True, True), (False, True), (True, False))


class DocumentPane(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = bindings("pane")

    def __init__(self, document: Document, surroundings: Surroundings) -> None:
        super().__init__()
        self.document, self._surroundings = document, surroundings
        self.language = language = languages.find(document.language)
        self.editor = Editor(language, document.source, surroundings)
        self.problems, self.view = Problems(), view_for(language.name)
        limit = language.default_fuel if surroundings.fuel is None else surroundings.fuel
        self.meter = FuelMeter(limit, language.fuel_per)
        self.repl = ReplPane(language, document, surroundings)
        self._writing = Vertical(self.editor, self.repl, classes="writing")
        self._find_bar: FindBar | None = None
        self._arrangement = 0
        self.is_current = False
        self._source = SourceMap("")
        self._superseded, self._one_at_a_time = Event(), asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield Horizontal(self._writing, self.view)
        yield self.problems
        yield self.meter

    def on_mount(self) -> None:
        # After the first frame, which loading the evaluator would otherwise hold up.
        self.call_after_refresh(self.evaluate)

    def on_unmount(self) -> None:
        self._superseded.set()

    def evaluate(self) -> None:
        self._superseded.set()
        self._superseded, self.is_current = Event(), False
        self.meter.forget()
        self._dim(self.view, self.problems, is_stale=True)
        self._evaluate_latest(self._superseded)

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

    @on(TextArea.Changed)
    def _edited(self) -> None:
        self.document.source = self.editor.text
        self.evaluate()

    @on(OptionList.OptionSelected, "Problems")
    def _problem_chosen(self, event: OptionList.OptionSelected) -> None:
        self._go_to_problem(event.option_index)

    @on(OutcomeView.Ran)
    def _driven(self, event: OutcomeView.Ran) -> None:
        if self.is_current:
            self.meter.show_used(event.fuel_used)
            self.editor.show_fuel(fuel_by_line(event.profile, self._source))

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

    def _dim(self, *widgets: OutcomeView | Problems, is_stale: bool) -> None:
        for widget in widgets:
            if widget.display or not is_stale:
                widget.styles.opacity = 0.5 if is_stale else 1.0

    @work
    async def _evaluate_latest(self, superseded: Event) -> None:
        loop = asyncio.get_running_loop()

        def show_early(source: SourceMap, analysis: Analysis) -> None:
            if self._is_latest(source, superseded):
                self.meter.show_analysis(analysis, source)
                # That there are none is said only once the run agrees.
                if analysis.findings:
                    self._show_findings(source, analysis.findings)

        def evaluate(text: str) -> tuple[SourceMap, Analysis, Conditions, Outcome, dict[int, int]]:
            conditions = self._surroundings.conditions(self.language)
            conditions, source = (
                replace(conditions, cancel=superseded, detailed=True),
                SourceMap(text),
            )
            analysis = self.language.analyse(text, conditions)
            stop_if_set(superseded)
            loop.call_soon_threadsafe(show_early, source, analysis)
            outcome = self.language.run(text, conditions)
            return source, analysis, conditions, outcome, fuel_by_line(outcome.profile, source)

        async with self._one_at_a_time:
            try:
                stop_if_set(superseded)
                source, analysis, conditions, outcome, fuel = await asyncio.to_thread(
                    evaluate, self.editor.text
                )
            except Cancelled:
                return
            if not self._is_latest(source, superseded):
                return
            self._source = source
            self._show_findings(source, _with_run(analysis.findings, outcome))
            self.meter.show_used(
                outcome.fuel_used, is_dry=bool(outcome.error and outcome.error.code == "E0206")
            )
            self.editor.show_fuel(fuel)
            await self.view.present(outcome, conditions)
            if not superseded.is_set():
                self.is_current = True
                self._dim(self.view, is_stale=False)

    def _is_latest(self, source: SourceMap, superseded: Event) -> bool:
        # The text changes before the message that says so arrives.
        return not superseded.is_set() and source.source == self.editor.text

    def _show_findings(self, source: SourceMap, findings: list[Diagnostic]) -> None:
        self.editor.show_findings(source, findings)
        self.problems.show(source, findings)
        self.meter.show_findings(findings)
        self._dim(self.problems, is_stale=False)


def _with_run(findings: list[Diagnostic], outcome: Outcome) -> list[Diagnostic]:
    """With what the run found, at the places where analysis found nothing."""
    places = {each.span for each in findings}
    errors = {each.span for each in findings if each.severity == "error"}
    fault = [outcome.error] if outcome.error and outcome.error.span not in errors else []
    return [*fault, *findings, *(each for each in outcome.warnings if each.span not in places)]
