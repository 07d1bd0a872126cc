"""The result of a backtest."""

from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from kit.hashing import hex64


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
    # One entry for each bar.
    equity: NDArray[np.int64] = field(repr=False, compare=False)
    positions: NDArray[np.int8] = field(repr=False, compare=False)

    def record(self) -> dict[str, object]:
        figures = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return figures | {"equity_hash": hex64(self.equity_hash)}
