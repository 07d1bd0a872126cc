"""A series with what a report needs to say about it."""

from dataclasses import dataclass
from decimal import Decimal

from languages.backtestlite.costs import Costs
from languages.stratlite.series import Series


@dataclass(frozen=True)
class Market:
    name: str
    series: Series
    costs: Costs
    # One tick is 10^-price_decimals of the quote currency, and likewise for a unit of volume.
    price_decimals: int = 2
    volume_decimals: int = 0
    synthetic: bool = False

    def money(self, ticks: int, sign: str = "") -> str:
        return f"{Decimal(ticks).scaleb(-self.price_decimals):{sign},f}"

    @property
    def scales(self) -> str:
        volume_unit = Decimal(1).scaleb(-self.volume_decimals)
        return f"1 tick = {self.money(1)}, 1 volume = {volume_unit:f}"
