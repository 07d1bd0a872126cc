"""A series with what a report needs to say about it."""

from dataclasses import dataclass
from decimal import Decimal

from kit import run_error
from languages.backtestlite.costs import Costs
from languages.stratlite.grammar import LEXER
from languages.stratlite.series import Series


@dataclass(frozen=True)
class Market:
    name: str
    series: Series
    costs: Costs
    # One tick is 10^-price_decimals of the quote currency, and likewise for volume.
    price_decimals: int = 2
    # None if the candles came without volumes.
    volume_decimals: int | None = 0
    synthetic: bool = False

    def money(self, ticks: int, sign: str = "") -> str:
        return f"{Decimal(ticks).scaleb(-self.price_decimals):{sign},f}"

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
        volume_unit = Decimal(1).scaleb(-self.volume_decimals)
        return f"1 tick = {self.money(1)}, 1 volume = {volume_unit:f}"
