"""A prooflite program's output."""

from textual.app import ComposeResult
from textual.widgets import Log

from languages.record import Conditions, Outcome
from litetui.app.views.base import OutcomeView


class View(OutcomeView):
    BORDER_TITLE = "Output"

    def compose(self) -> ComposeResult:
        yield Log(auto_scroll=False)

    async def present(self, outcome: Outcome, conditions: Conditions) -> None:
        ending = {"compile": "it does not compile", "run": "stopped by a fault"}
        remark = ending.get(outcome.rung, outcome.gate)
        self.query_one(Log).clear().write(outcome.text + (f"({remark})" if remark else ""))
