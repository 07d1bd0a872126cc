"""Compares two strategies by the positions that they hold on several series."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from languages.backtestlite import Costs, Market, Report, backtest
from languages.backtestlite.synthetic import synthetic_fields
from languages.backtestlite.verifier import MIN_TRADES
from languages.record import Conditions
from languages.stratlite.builtins import DEFAULT_FUEL, HIGH, LOW, MAX_LOOKBACK, OPEN, VOLUME
from languages.stratlite.series import Series
from languages.stratlite.strategy import compile_strategy

# Longer than any lookback.
_BARS = 6000
_SETTLING = 200
# Each series' seed, and how many times the sample's prices it stands at.
_SERIES = ((11, 1), (12, 5), (13, 25))
# On this grid, prices tie often enough to tell `>` from `>=`, and a whole percentage of a price
# is exact, so that two ways of writing "2% above" agree.
_GRID = 100


def trial_markets(conditions: Conditions) -> list[Market]:
    """Three invented series without costs, then the user's own candles, if any were given."""
    market = conditions.market
    return [*_invented(), *([market] if market and not market.synthetic else [])]


def run_from(source: str, first: int, market: Market, conditions: Conditions) -> Report:
    """Evaluates from bar `first`, which must leave room for the warm-up."""
    market.require_data_for(source)
    strategy, bars = compile_strategy(source), len(market.series)
    return backtest(
        strategy,
        market.series,
        market.costs,
        window=range(min(first - strategy.lookback, bars), bars),
        fuel=conditions.fuel_or(DEFAULT_FUEL),
        cancel=conditions.cancel,
    )


def settled_positions(report: Report) -> NDArray[np.int8]:
    """The positions from the end of the first trade, if enough trades follow, or else all.

    Before that, two ways of writing one rule can differ only by how their `var`s start.
    """
    positions = report.positions[-report.bars_evaluated :]
    if report.trades <= MIN_TRADES:
        return positions
    return positions[np.flatnonzero(np.diff(positions))[1] + 1 :]


def late_positions(source: str, conditions: Conditions) -> NDArray[np.int8]:
    """On the invented series, from a start that suits any lookback, once `var`s have settled."""
    reports = (run_from(source, MAX_LOOKBACK, market, conditions) for market in _invented())
    return np.concatenate(
        [report.positions[MAX_LOOKBACK + _SETTLING - _BARS :] for report in reports]
    )


@cache
def _invented() -> list[Market]:
    return [
        Market(f"trial series {number}", Series(fields), Costs(), synthetic=True)
        for number, fields in enumerate(_fields(), 1)
    ]


def _fields() -> Iterator[NDArray[np.int64]]:
    for seed, level in _SERIES:
        fields, random = synthetic_fields(_BARS, seed), np.random.RandomState(seed)
        prices = fields[:VOLUME]
        # Gaps, or `open(0)` could not be told from `close(1)`.
        gaps = random.standard_t(3, _BARS).clip(-9, 9) * 0.003 * (random.rand(_BARS) < 0.3)
        prices[OPEN] = prices[OPEN] * (1 + gaps)
        prices[HIGH], prices[LOW] = prices.max(0), prices.min(0)
        prices[:] = prices * level // _GRID * _GRID
        yield fields
