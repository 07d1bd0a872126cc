"""How much of its fuel a program burned."""

from textual.widgets import Static

from languages.record import Language
from litetui.app.plain import plain

_CELLS = 10


class FuelMeter(Static):
    def __init__(self, language: Language) -> None:
        super().__init__("checking…")
        self._limit, self._per = language.default_fuel, language.fuel_per

    def show(self, used: int | None, exhausted: bool = False) -> None:
        used = self._limit if exhausted else used
        filled = -(-(used or 0) * _CELLS // self._limit)
        bar = plain("█" * filled, "$error" if exhausted else "$success")
        amount = "over" if exhausted else "-  of" if used is None else f"{used:,} of"
        figures = plain(f" {amount} {self._limit:,} per {self._per}")
        self.update(plain("fuel ") + bar + plain("░" * (_CELLS - filled), "dim") + figures)
