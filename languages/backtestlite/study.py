"""A backtest in full: beside buy-and-hold, and again on the train and held-out windows."""

from dataclasses import asdict, dataclass
from threading import Event

import numpy as np
from numpy.typing import NDArray

from kit import Diagnostic
from languages.backtestlite.engine import backtest
from languages.backtestlite.idleness import why_idle
from languages.backtestlite.market import Market
from languages.backtestlite.performance import Performance, measure
from languages.backtestlite.report import Report
from languages.backtestlite.verifier import Verification, verify
from languages.backtestlite.windows import held_out_bars, train_bars
from languages.stratlite.strategy import compile_strategy

_HOLD = compile_strategy("signal long;")


@dataclass(frozen=True)
class WindowResult:
    bars: range
    verification: Verification
    # On the bars that the strategy was evaluated on. None if it did not run.
    hold_ticks: int | None

    def record(self) -> dict[str, object]:
        report = self.verification.report
        return {
            "first_bar": self.bars.start,
            "bars": len(self.bars),
            "gate_cleared": self.verification.passed,
            "reason": self.verification.reason or None,
            "trades": report and report.trades,
            "net_pnl_ticks": report and report.net_pnl_ticks,
            "buy_and_hold_ticks": self.hold_ticks,
        }


@dataclass(frozen=True)
class Study:
    performance: Performance
    hold: Report
    train: WindowResult
    held_out: WindowResult
    # Why it never traded, where that can be told.
    idle: list[Diagnostic]

    @property
    def hold_equity(self) -> NDArray[np.int64]:
        """For every bar, the strategy's warm-up included."""
        return np.pad(self.hold.equity, (self.hold.window.start, 0))

    def record(self) -> dict[str, object]:
        return asdict(self.performance) | {
            "buy_and_hold_ticks": self.hold.net_pnl_ticks,
            "buy_and_hold_return": self.hold.net_pnl_ticks / self.performance.capital_ticks,
            "train": self.train.record(),
            "held_out": self.held_out.record(),
            "why_no_trades": [each.record() for each in self.idle],
        }


def buy_and_hold(market: Market, bars: range) -> Report:
    """`signal long;` from the first of `bars`, paying the same costs as any strategy."""
    return backtest(_HOLD, market.series, market.costs, window=bars)


def study(
    source: str,
    report: Report,
    market: Market,
    *,
    capital: int | None,
    fuel: int,
    cancel: Event | None,
) -> Study:
    """`report` is of `source` on all of `market`, with its log and its profile."""

    def hold_beside(other: Report) -> Report:
        return buy_and_hold(market, range(other.first_evaluated, other.window.stop))

    def on(bars: range) -> WindowResult:
        result = verify(source, market.series, market.costs, bars=bars, fuel=fuel, cancel=cancel)
        hold = hold_beside(result.report).net_pnl_ticks if result.report else None
        return WindowResult(bars, result, hold)

    return Study(
        measure(report, market, capital),
        hold_beside(report),
        on(train_bars(market.series)),
        on(held_out_bars(market.series)),
        [] if report.trades else why_idle(source, report, market),
    )
