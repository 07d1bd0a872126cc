"""What an order costs."""

from dataclasses import dataclass
from typing import Self

from languages.stratlite.builtins import CLOSE
from languages.stratlite.series import Series

_FEE_BASIS_POINTS, _SLIPPAGE_BASIS_POINTS = 5, 1


@dataclass(frozen=True)
class Costs:
    """In ticks, for each order."""

    fee: int = 0
    slippage: int = 0

    @classmethod
    def typical(cls, series: Series) -> Self:
        """The paper's costs: 5 and 1 basis points of the mean close of the first 60% of bars.

        Each is at least one tick, so that trading a cheap asset is never free.
        """
        closes = series.fields[CLOSE, : max(1, len(series) * 6 // 10)]
        # In halves, because the sum can pass 64 bits.
        total = (int((closes >> 32).sum()) << 32) + int((closes & 0xFFFFFFFF).sum())
        mean = total // max(1, len(closes))
        rates = _FEE_BASIS_POINTS, _SLIPPAGE_BASIS_POINTS
        return cls(*(max(1, mean * rate // 10_000) for rate in rates))
