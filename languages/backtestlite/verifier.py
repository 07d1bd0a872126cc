"""`verify`: compile, backtest, then the gate. It shows that a strategy trades, not that it pays."""

from dataclasses import dataclass
from threading import Event
from typing import Literal

from kit import Diagnostic, DiagnosticError
from languages.backtestlite.costs import Costs
from languages.backtestlite.engine import backtest
from languages.backtestlite.report import Report
from languages.stratlite.builtins import DEFAULT_FUEL
from languages.stratlite.series import Series
from languages.stratlite.strategy import compile_strategy

MIN_TRADES = 4
MIN_BARS_EVALUATED = 16


@dataclass(frozen=True)
class Verification:
    """`compile` and `run` rejections carry an `error`; a `gate` rejection keeps its `report`."""

    rejection: Literal["compile", "run", "gate"] | None
    reason: str = ""
    error: Diagnostic | None = None
    report: Report | None = None

    @property
    def passed(self) -> bool:
        return self.rejection is None


def verify(
    source: str,
    series: Series,
    costs: Costs,
    *,
    fuel: int = DEFAULT_FUEL,
    cancel: Event | None = None,
) -> Verification:
    try:
        report = backtest(compile_strategy(source), series, costs, fuel=fuel, cancel=cancel)
    except DiagnosticError as fault:
        return Verification(fault.diagnostic.stage, str(fault.diagnostic), fault.diagnostic)
    if report.trades < MIN_TRADES:
        reason = f"{report.trades} trade(s), and the gate needs {MIN_TRADES}"
    elif report.bars_evaluated < MIN_BARS_EVALUATED:
        reason = f"{report.bars_evaluated} bars evaluated, and the gate needs {MIN_BARS_EVALUATED}"
    else:
        return Verification(None, report=report)
    return Verification("gate", reason, report=report)
