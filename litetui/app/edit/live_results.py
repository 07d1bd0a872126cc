"""Keeps the findings, the fuel and the view in step with the text, off the UI's thread."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from threading import Event

from kit import Cancelled, Diagnostic, SourceMap, Usage
from kit.machine import stop_if_set
from languages.core.analysis import Analysis
from languages.record import Conditions, Outcome
from litetui.app.edit.editor import Editor
from litetui.app.edit.fuel_meter import FuelMeter
from litetui.app.edit.problems import Problems
from litetui.app.surroundings import Surroundings
from litetui.app.views.base import OutcomeView
from litetui.editing.line_fuel import fuel_by_line

# Results that have been coming within half a frame are drawn together with their keystroke, so
# that nothing flickers. No frame is held for longer.
_SECONDS_HELD = 0.008


class LiveResults:
    def __init__(
        self,
        editor: Editor,
        problems: Problems,
        meter: FuelMeter,
        view: OutcomeView,
        surroundings: Surroundings,
    ) -> None:
        self._editor, self._problems, self._meter, self._view = editor, problems, meter, view
        self._surroundings, self._language = surroundings, editor.source_language
        self.is_current = False
        self._source, self._has_findings, self._was_quick = SourceMap(""), False, False
        self._superseded, self._one_at_a_time = Event(), asyncio.Lock()
        self._held_frame = ExitStack()

    def refresh(self) -> None:
        self.abandon()
        self._superseded, self.is_current, self._has_findings = Event(), False, False
        self._meter.forget()
        if self._was_quick:
            self._was_quick = False
            self._held_frame.enter_context(self._editor.app.batch_update())
            timer = asyncio.get_running_loop().call_later(_SECONDS_HELD, self._let_frame_go)
            self._held_frame.callback(timer.cancel)
        else:
            self._let_frame_go()
        self._editor.run_worker(self._follow(self._editor.text, self._superseded))

    def abandon(self) -> None:
        self._superseded.set()
        self._held_frame.close()

    def show_run(self, fuel_used: int, profile: Sequence[Usage]) -> None:
        """Of something that the user did in the view."""
        if self.is_current:
            self._meter.show_used(fuel_used)
            self._editor.show_fuel(fuel_by_line(profile, self._source))

    async def _follow(self, text: str, superseded: Event) -> None:
        loop = asyncio.get_running_loop()

        def evaluate() -> tuple[SourceMap, Analysis, Conditions, Outcome, dict[int, int], float]:
            stop_if_set(superseded)
            started, source = time.perf_counter(), SourceMap(text)
            conditions = self._surroundings.conditions(self._language)
            conditions = replace(conditions, cancel=superseded, detailed=True)
            analysis = self._language.analyse(text, conditions)
            stop_if_set(superseded)
            loop.call_soon_threadsafe(self._show_analysis, source, analysis, superseded)
            outcome = self._language.run(text, conditions)
            line_fuel = fuel_by_line(outcome.profile, source)
            return source, analysis, conditions, outcome, line_fuel, time.perf_counter() - started

        async with self._one_at_a_time:
            try:
                source, analysis, conditions, outcome, line_fuel, seconds = await asyncio.to_thread(
                    evaluate
                )
            except Cancelled:
                return
            if superseded.is_set():
                return
            self._source, self._was_quick = source, seconds < _SECONDS_HELD * 0.75
            self._show_findings(source, _with_run(analysis.findings, outcome))
            is_dry = outcome.error is not None and outcome.error.code == "E0206"
            self._meter.show_used(outcome.fuel_used, is_dry=is_dry)
            self._editor.show_fuel(line_fuel)
            await self._view.present(outcome, conditions)
            if not superseded.is_set():
                self.is_current = True
                self._let_frame_go()

    def _show_analysis(self, source: SourceMap, analysis: Analysis, superseded: Event) -> None:
        if not superseded.is_set():
            self._meter.show_analysis(analysis, source)
            # That there are none is said only once the run agrees.
            if analysis.findings:
                self._show_findings(source, analysis.findings)

    def _show_findings(self, source: SourceMap, findings: list[Diagnostic]) -> None:
        self._editor.show_findings(source, findings)
        self._problems.show(source, findings)
        self._meter.show_findings(findings)
        self._has_findings = True
        if self._problems.styles.opacity < 1:
            self._problems.styles.opacity = 1.0

    def _let_frame_go(self) -> None:
        """What is of older text is dimmed first."""
        for widget, is_fresh in (
            (self._view, self.is_current),
            (self._problems, self._has_findings),
        ):
            if widget.styles.opacity != (opacity := 1.0 if is_fresh else 0.5):
                widget.styles.opacity = opacity
        self._held_frame.close()


def _with_run(findings: list[Diagnostic], outcome: Outcome) -> list[Diagnostic]:
    """With what the run found, at the places where analysis found nothing."""
    places = {each.span for each in findings}
    errors = {each.span for each in findings if each.severity == "error"}
    fault = [outcome.error] if outcome.error and outcome.error.span not in errors else []
    return [*fault, *findings, *(each for each in outcome.warnings if each.span not in places)]
