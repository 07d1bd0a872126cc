"""What an order costs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from languages.backtestlite.windows import train_bars
from languages.stratlite.builtins import CLOSE, MAX_TICKS
from languages.stratlite.series import Series

MILLION = 1_000_000
PPM_PER_BASIS_POINT = 100
_FEE_PPM, _SLIPPAGE_PPM = 5 * PPM_PER_BASIS_POINT, 1 * PPM_PER_BASIS_POINT


def charge(price: int, ticks: int, ppm: int) -> int:
    """`ticks`, and `ppm` millionths of `price`, rounded up. No product passes 64 bits."""
    price = max(price, 1)
    return ticks + price // MILLION * ppm + (price % MILLION * ppm + MILLION - 1) // MILLION


@dataclass(frozen=True)
class Costs:
    """For each order: fixed ticks, and millionths of its price."""

    fee: int = 0
    slippage: int = 0
    fee_ppm: int = 0
    slippage_ppm: int = 0

    @classmethod
    def usual(cls) -> Self:
        """5 basis points of fee and 1 of slippage, on the price of each fill."""
        return cls(fee_ppm=_FEE_PPM, slippage_ppm=_SLIPPAGE_PPM)

    @classmethod
    def of_protocol(cls, series: Series) -> Self:
        """The paper's costs: the usual rates on the train window's mean close, fixed in ticks.

        Each is at least one tick, so that trading a cheap asset is never free.
        """
        closes = series.fields[CLOSE, : max(1, len(train_bars(series)))]
        # In halves, because the sum can pass 64 bits.
        total = (int((closes >> 32).sum()) << 32) + int((closes & 0xFFFFFFFF).sum())
        mean = total // max(1, len(closes))
        return cls(*(max(1, mean * ppm // MILLION) for ppm in (_FEE_PPM, _SLIPPAGE_PPM)))

    @cached_property
    def are_usable(self) -> bool:
        ticks, rates = (self.fee, self.slippage), (self.fee_ppm, self.slippage_ppm)
        is_whole = all(cost == int(cost) >= 0 for cost in (*ticks, *rates))
        return is_whole and max(ticks) <= MAX_TICKS and max(rates) <= MILLION

    def slippage_at(self, price: int) -> int:
        return charge(price, self.slippage, self.slippage_ppm)

    def record(self) -> dict[str, object]:
        return {
            "fee_ticks": self.fee,
            "slippage_ticks": self.slippage,
            "fee_bps": self.fee_ppm / PPM_PER_BASIS_POINT,
            "slippage_bps": self.slippage_ppm / PPM_PER_BASIS_POINT,
        }
