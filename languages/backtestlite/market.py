"""A series with what a report needs to say about it."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kit import run_error
from languages.backtestlite.costs import Costs
from languages.stratlite.grammar import LEXER
from languages.stratlite.series import Series

# In microseconds.
MINUTE = 60_000_000
DAY = 24 * 60 * MINUTE


@dataclass(frozen=True, eq=False)
class Market:
    name: str
    series: Series
    costs: Costs
    # One tick is 10^-price_decimals of the quote currency, and likewise for volume.
    price_decimals: int = 2
    # None if the candles came without volumes.
    volume_decimals: int | None = 0
    synthetic: bool = False
    # When each bar opens, in microseconds since 1970. None if the candles came without times.
    times: NDArray[np.int64] | None = None

    def amount(self, ticks: int) -> Decimal:
        return Decimal(ticks).scaleb(-self.price_decimals)

    def money(self, ticks: int, sign: str = "") -> str:
        return f"{self.amount(ticks):{sign},f}"

    def units(self, volume: int) -> str:
        decimals = self.volume_decimals
        return "-" if decimals is None else f"{Decimal(volume).scaleb(-decimals):,f}"

    def when(self, bar: int) -> str:
        """The bar's time in UTC, as briefly as the candles allow, or else its number."""
        if self.times is None:
            return f"bar {bar:,}"
        moment = np.datetime64(self.times.item(bar), "us")
        return str(np.datetime_as_string(moment, self._time_unit)).replace("T", " ")

    @cached_property
    def _time_unit(self) -> Literal["D", "m", "s"]:
        assert self.times is not None
        finest = np.gcd.reduce(self.times[:1000])
        return "D" if finest % DAY == 0 else "m" if finest % MINUTE == 0 else "s"

    @property
    def bars_per_year(self) -> float | None:
        """As counted in the data, so nights, weekends and holidays are allowed for."""
        if self.times is None or len(self.times) < 2:
            return None
        return (len(self.times) - 1) * 365.25 * DAY / float(self.times[-1] - self.times[0])

    def require_data_for(self, source: str) -> None:
        """Raises if `source` reads volumes that are not there: zeros would give a wrong result."""
        if self.volume_decimals is None:
            for token in LEXER.tokenize(source):
                if token.text == "volume":
                    raise run_error("E0305", f"{self.name} has no volumes to read", token.span)

    @property
    def scales(self) -> str:
        if self.volume_decimals is None:
            return f"1 tick = {self.money(1)}, no volume"
        return f"1 tick = {self.money(1)}, 1 volume = {self.units(1)}"

    def record(self) -> dict[str, object]:
        return {
            "candles": self.name,
            "synthetic": self.synthetic,
            "price_decimals": self.price_decimals,
            "volume_decimals": self.volume_decimals,
            "bars_per_year": self.bars_per_year,
        } | self.costs.record()
