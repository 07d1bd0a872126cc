"""What a trainer reports. A run's log is these, one on each line, and its state is their sum."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Started:
    process: int


@dataclass(frozen=True)
class Progress:
    phase: str
    # From 0 to 1, where it is known.
    fraction: float | None = None
    loss: float | None = None

    def __str__(self) -> str:
        fraction = "" if self.fraction is None else f" {self.fraction:.0%}"
        return self.phase + fraction + ("" if self.loss is None else f", loss {self.loss:.3f}")


@dataclass(frozen=True)
class Round:
    """Round 0 is the cold start, which samples nothing. Its checkpoint is on disk."""

    number: int
    # How many samples stopped at each rung.
    ladder: dict[str, int]
    admitted: int
    loss: float | None
    solved: int
    validation_tasks: int
    seconds: float

    @property
    def name(self) -> str:
        return round_name(self.number)

    def __str__(self) -> str:
        ladder = ", ".join(f"{rung} {count}" for rung, count in self.ladder.items())
        sampled = f"{ladder}; admitted {self.admitted}; " if self.ladder else ""
        solved = f"solves {self.solved} of {self.validation_tasks} validation tasks"
        return f"{self.name}: {sampled}{solved} ({self.seconds:.0f} s)"


@dataclass(frozen=True)
class Ended:
    how: Literal["finished", "stopped", "failed"]
    message: str

    def __str__(self) -> str:
        return f"{self.how}: {self.message}"


RunEvent = Started | Progress | Round | Ended
_KINDS: dict[str, type[RunEvent]] = {
    "started": Started,
    "progress": Progress,
    "round": Round,
    "ended": Ended,
}


def round_name(number: int) -> str:
    return f"round {number}" if number else "cold start"


def to_record(event: RunEvent) -> dict[str, object]:
    return {"event": type(event).__name__.lower()} | asdict(event)


def from_record(record: dict[str, Any]) -> RunEvent:
    return _KINDS[record.pop("event")](**record)


@dataclass
class RunState:
    started: Started | None = None
    progress: Progress | None = None
    ended: Ended | None = None
    rounds: list[Round] = field(default_factory=list)
    losses: list[float] = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return self.ended is not None and self.ended.how == "finished"

    def take(self, event: RunEvent) -> None:
        match event:
            case Started():
                self.started, self.progress, self.ended = event, None, None
            case Progress():
                self.progress = event
                if event.loss is not None:
                    self.losses.append(event.loss)
            case Round():
                self.rounds.append(event)
            case Ended():
                self.ended = event
