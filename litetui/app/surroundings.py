"""What programs in the app run on: the candles and their costs, the host, and the fuel."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from textual.message import Message

from languages.record import Conditions, Language

if TYPE_CHECKING:
    from languages.backtestlite import Market


@dataclass
class Surroundings:
    # None until a strategy needs the sample.
    market: "Market | None" = None
    hosted: bool = False
    fuel: int | None = None
    # Waiting to become the Generate tab's check.
    recorded_script: str | None = None

    @dataclass
    class ScriptRecorded(Message):
        script: str

    @dataclass
    class HostChosen(Message):
        hosted: bool

    def current_market(self) -> "Market":
        from litetui.candles.sample import sample_market

        return self.market or sample_market()

    def conditions(self, language: Language) -> Conditions:
        conditions = Conditions(fuel=self.fuel, hosted=self.hosted)
        return (
            replace(conditions, market=self.current_market())
            if language.needs_market
            else conditions
        )
