"""The result of a backtest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from kit import Usage
from kit.hashing import hex64

# One round trip. Bars count from the start of the series, and prices include slippage.
_TRADE_FIELDS = "side entry_bar exit_bar entry_price exit_price fees slippage profit"
TRADE = np.dtype([(name, np.int64) for name in _TRADE_FIELDS.split()])


@dataclass(frozen=True)
class Report:
    """Amounts are in ticks, for a position of one unit, after costs."""

    bars_seen: int
    bars_evaluated: int
    trades: int
    wins: int
    net_pnl_ticks: int
    gross_profit_ticks: int
    gross_loss_ticks: int
    max_drawdown_ticks: int
    bars_in_market: int
    max_fuel_per_bar: int
    equity_hash: int
    window: range = field(repr=False, compare=False)
    # One entry for each bar of the window.
    equity: NDArray[np.int64] = field(repr=False, compare=False)
    positions: NDArray[np.int8] = field(repr=False, compare=False)
    # Of `TRADE`. Empty unless it was asked for, as is the profile.
    log: NDArray[np.void] = field(repr=False, compare=False)
    profile: Sequence[Usage] = field(repr=False, compare=False)
    # The strategy's machine after the last bar.
    registers: NDArray[np.int64] = field(repr=False, compare=False)

    @property
    def first_evaluated(self) -> int:
        return self.window.stop - self.bars_evaluated

    def record(self) -> dict[str, object]:
        figures = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return figures | {"equity_hash": hex64(self.equity_hash)}
