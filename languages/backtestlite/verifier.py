"""`verify`: compile, backtest, then the gate. It shows that a strategy trades, not that it pays."""

from dataclasses import dataclass
from threading import Event
from typing import Literal, Self

from kit import Diagnostic, DiagnosticError
from languages.backtestlite.costs import Costs
from languages.backtestlite.engine import backtest
from languages.backtestlite.report import Report
from languages.backtestlite.windows import with_warm_up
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

    @classmethod
    def failed(cls, error: Diagnostic) -> Self:
        return cls(error.stage, str(error), error)

    @property
    def passed(self) -> bool:
        return self.rejection is None


def verify(
    source: str,
    series: Series,
    costs: Costs,
    *,
    bars: range | None = None,
    fuel: int = DEFAULT_FUEL,
    cancel: Event | None = None,
) -> Verification:
    """With `bars`, it is tested on those alone, and warms up on the ones before them, if any."""
    try:
        strategy = compile_strategy(source)
        window = None if bars is None else with_warm_up(bars, strategy.lookback)
        report = backtest(strategy, series, costs, window=window, fuel=fuel, cancel=cancel)
    except DiagnosticError as fault:
        return Verification.failed(fault.diagnostic)
    reason = gate_rejection(report)
    return Verification("gate" if reason else None, reason or "", report=report)


def gate_rejection(report: Report) -> str | None:
    if report.trades < MIN_TRADES:
        return f"{report.trades} trade(s), and the gate needs {MIN_TRADES}"
    if report.bars_evaluated < MIN_BARS_EVALUATED:
        return f"{report.bars_evaluated} bars evaluated, and the gate needs {MIN_BARS_EVALUATED}"
    return None
