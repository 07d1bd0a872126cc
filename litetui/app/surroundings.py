"""What the tabs share: the candles and their costs, the host, the fuel, and the trainers."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from subprocess import Popen
from typing import TYPE_CHECKING

from textual.message import Message

from languages.record import Conditions, Language

if TYPE_CHECKING:
    from languages.backtestlite import Market
    from litetui.training.run_folder import RunFolder


@dataclass
class Surroundings:
    # None until a strategy needs the sample.
    market: "Market | None" = None
    hosted: bool = False
    fuel: int | None = None
    # Waiting to become the Generate tab's check.
    recorded_script: str | None = None
    # The run that the app was opened on, and the trainers that it has started.
    watched: "RunFolder | None" = None
    trainers: dict[Path, Popen[bytes]] = field(default_factory=dict)

    @dataclass
    class ScriptRecorded(Message):
        script: str

    @dataclass
    class HostChosen(Message):
        hosted: bool

    def is_training(self, run: "RunFolder") -> bool:
        # A new trainer takes a moment to claim its folder.
        return (
            run.path in self.trainers and self.trainers[run.path].poll() is None
        ) or run.is_claimed()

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
