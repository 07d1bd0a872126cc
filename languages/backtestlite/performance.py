"""A report's figures as shares of a capital, and as ratios."""

import math
from dataclasses import dataclass

import numpy as np

from languages.backtestlite.market import Market
from languages.backtestlite.report import Report
from languages.stratlite.builtins import CLOSE


@dataclass(frozen=True)
class Performance:
    """Shares run from 0 to 1. A figure is None where it has no meaning."""

    capital_ticks: int
    total_return: float
    max_drawdown: float
    # From the peak before the deepest fall, until it is regained or the candles end.
    drawdown_bars: int
    drawdown_recovered: bool
    sharpe: float | None
    sortino: float | None
    win_rate: float | None
    profit_factor: float | None
    exposure: float
    fees_ticks: int
    slippage_paid_ticks: int


def measure(report: Report, market: Market, capital: int | None = None) -> Performance:
    """`report` must have its log. The capital defaults to the first evaluated bar's close."""
    capital = capital or market.series.fields.item(CLOSE, report.first_evaluated)
    losses = report.gross_loss_ticks
    return Performance(
        capital,
        report.net_pnl_ticks / capital,
        report.max_drawdown_ticks / capital,
        *_deepest_fall(report),
        *_ratios(report, market.bars_per_year),
        report.wins / report.trades if report.trades else None,
        report.gross_profit_ticks / losses if losses else None,
        report.bars_in_market / report.bars_evaluated,
        sum(report.log["fees"].tolist()),
        sum(report.log["slippage"].tolist()),
    )


def _deepest_fall(report: Report) -> tuple[int, bool]:
    if not report.max_drawdown_ticks:
        return 0, True
    # Nothing is held on the first bar, so the curve starts at its first peak, which is 0.
    falls = np.maximum.accumulate(report.equity) - report.equity
    trough = int(falls.argmax())
    since_peak, regained = int((falls[trough::-1] == 0).argmax()), falls[trough:] == 0
    recovered = bool(regained.any())
    return since_peak + (int(regained.argmax()) if recovered else len(regained) - 1), recovered


def _ratios(report: Report, bars_per_year: float | None) -> tuple[float | None, float | None]:
    """Sharpe and Sortino, with no risk-free rate. The capital is fixed, so it cancels."""
    changes = np.diff(report.equity[-report.bars_evaluated :].astype(np.float64))
    if bars_per_year is None or len(changes) < 2:
        return None, None
    annual = float(changes.mean()) * math.sqrt(bars_per_year)
    spread = float(changes.std(ddof=1))
    downside = math.sqrt(np.square(np.minimum(changes, 0)).mean())
    return annual / spread if spread else None, annual / downside if downside else None
