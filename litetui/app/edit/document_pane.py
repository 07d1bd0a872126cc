"""One document's editor, problems, view and REPL, which all follow typing."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static, TextArea

import languages
from kit import Cancelled, Diagnostic, SourceMap
from languages.record import Conditions, Outcome
from litetui.app.edit.document import Document
from litetui.app.edit.editor import Editor
from litetui.app.edit.fuel_meter import FuelMeter
from litetui.app.edit.repl_pane import ReplPane
from litetui.app.plain import plain
from litetui.app.views import view_for
from litetui.app.views.base import OutcomeView

_MOST_PROBLEMS = 20


@dataclass(frozen=True)
class _Evaluation:
    source: SourceMap
    conditions: Conditions
    outcome: Outcome
    problems: list[Diagnostic]


class DocumentPane(Horizontal):
    def __init__(self, document: Document, conditions: Callable[[str], Conditions]) -> None:
        """`conditions` gives those of a language. It may be slow."""
        super().__init__()
        self.document = document
        self._language, self._conditions = languages.find(document.language), conditions
        self.editor = Editor(self._language, document.source)
        self._superseded, self._one_at_a_time = Event(), asyncio.Lock()

    def compose(self) -> ComposeResult:
        with Vertical(classes="writing"):
            yield self.editor
            with VerticalScroll(classes="problems", can_focus=False):
                yield Static(id="problems")
            yield FuelMeter(self._language)
            yield ReplPane(self._language, self._surroundings)
        yield view_for(self._language.name)

    def on_mount(self) -> None:
        self.evaluate()

    def on_unmount(self) -> None:
        self._superseded.set()

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self.document.source = event.text_area.text
        self.evaluate()

    def on_outcome_view_ran(self, event: OutcomeView.Ran) -> None:
        self.query_one(FuelMeter).show(event.fuel_used)

    def evaluate(self) -> None:
        self._superseded.set()
        self._superseded = Event()
        self.add_class("stale")
        self._evaluate_latest(self._superseded)

    @work
    async def _evaluate_latest(self, superseded: Event) -> None:
        async with self._one_at_a_time:
            if superseded.is_set():
                return
            try:
                evaluation = await asyncio.to_thread(self._run, self.editor.text, superseded)
            except Cancelled:
                return
            if not superseded.is_set():
                await self._present(evaluation)
                self.set_class(superseded.is_set(), "stale")

    def _surroundings(self) -> tuple[str, Conditions]:
        return self.document.source, self._conditions(self._language.name)

    def _run(self, source: str, superseded: Event) -> _Evaluation:
        conditions = replace(self._conditions(self._language.name), cancel=superseded)
        outcome, problems = self._language.run(source, conditions), self._language.check(source)
        fault = outcome.error
        if fault and all((each.code, each.span) != (fault.code, fault.span) for each in problems):
            problems = [fault, *problems]
        return _Evaluation(SourceMap(source), conditions, outcome, problems)

    async def _present(self, evaluation: _Evaluation) -> None:
        source, outcome, problems = evaluation.source, evaluation.outcome, evaluation.problems
        self.editor.underline(source, problems)
        lines = [_describe(problem, source) for problem in problems[:_MOST_PROBLEMS]]
        if len(problems) > _MOST_PROBLEMS:
            lines.append(plain(f"and {len(problems) - _MOST_PROBLEMS:,} more"))
        clean = plain("no problems found", "$text-success")
        self.query_one("#problems", Static).update(Content("\n").join(lines or [clean]))
        exhausted = outcome.error is not None and outcome.error.code == "E0206"
        self.query_one(FuelMeter).show(outcome.fuel_used, exhausted)
        await self.query_one(OutcomeView).present(outcome, evaluation.conditions)


def _describe(problem: Diagnostic, source: SourceMap) -> Content:
    place = "{}:{} ".format(*source.locate(problem.span[0])) if problem.span else ""
    hint = f"; {problem.help}" if problem.help else ""
    return plain(f"{place}{problem.code} ", "bold $text-error") + plain(problem.message + hint)
