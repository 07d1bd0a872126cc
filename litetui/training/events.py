"""What a trainer reports. A run's log is these, one on each line, and its state is their sum."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from litetui.scoring.rates import Rate


class Gpu(NamedTuple):
    # In percent, where the driver tells.
    load: int | None
    used_bytes: int
    total_bytes: int

    def __str__(self) -> str:
        load = "" if self.load is None else f"{self.load}%, "
        return f"GPU {load}{self.used_bytes / 2**30:.1f} of {self.total_bytes / 2**30:.0f} GiB"


@dataclass(frozen=True)
class Started:
    process: int


@dataclass(frozen=True)
class Loaded:
    device: str
    processes: int

    def __str__(self) -> str:
        return f"training on {self.device}" + f", in {self.processes} processes" * (
            self.processes > 1
        )


@dataclass(frozen=True)
class Progress:
    phase: str
    # From 0 to 1, where it is known.
    fraction: float | None = None
    seconds_left: float | None = None
    tokens_per_second: float | None = None
    loss: float | None = None
    gpu: Gpu | None = None

    def __str__(self) -> str:
        parts = [self.phase + ("" if self.fraction is None else f" {self.fraction:.0%}")]
        if self.seconds_left is not None:
            parts.append(f"{duration(self.seconds_left)} left")
        if self.loss is not None:
            parts.append(f"loss {self.loss:.3f}")
        if self.tokens_per_second:
            parts.append(f"{self.tokens_per_second:,.0f} tokens/s")
        return ", ".join(parts + [str(self.gpu)] * (self.gpu is not None))


@dataclass(frozen=True)
class Validation:
    samples: int
    k: int
    pass_at_1: Rate
    pass_at_k: Rate
    # Over all samples.
    distinct_keys: int
    distinct_shapes: int
    padded: int
    # What the checkpoint is selected by: the mean of pass@1 and of a measure of diversity.
    merit: float


@dataclass(frozen=True)
class Round:
    """Round 0 is the cold start, which samples nothing but the validation set."""

    number: int
    # How many samples stopped at each rung.
    ladder: dict[str, int]
    admitted: int
    # The least, median and most, over the `ok` samples.
    fuel: list[int]
    loss: float | None
    validation: Validation
    warnings: list[str]
    seconds: float

    @property
    def name(self) -> str:
        return round_name(self.number)

    def __str__(self) -> str:
        ladder = ", ".join(f"{rung} {count}" for rung, count in self.ladder.items())
        sampled, scored = f"{ladder}; admitted {self.admitted}; " * bool(ladder), self.validation
        within_k = f"pass@{scored.k} {scored.pass_at_k}, " * (scored.k > 1)
        return (
            f"{self.name}: {sampled}pass@1 {scored.pass_at_1}, {within_k}"
            f"{scored.distinct_shapes} shapes ({duration(self.seconds)})"
        ) + "".join(f"\nwarning: {each}" for each in self.warnings)


@dataclass(frozen=True)
class Ended:
    how: Literal["finished", "stopped", "failed"]
    message: str

    def __str__(self) -> str:
        return f"{self.how}: {self.message}"


RunEvent = Started | Loaded | Progress | Round | Ended
_KINDS: dict[str, type[RunEvent]] = {
    kind.__name__.lower(): kind for kind in (Started, Loaded, Progress, Round, Ended)
}


def round_name(number: int) -> str:
    return f"round {number}" if number else "cold start"


def duration(seconds: float) -> str:
    if seconds < 99:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 99 * 60 else f"{seconds / 3600:.1f} h"


def to_record(event: RunEvent) -> dict[str, object]:
    known = {key: value for key, value in asdict(event).items() if value is not None}
    return {"event": type(event).__name__.lower()} | (
        known if isinstance(event, Progress) else asdict(event)
    )


def from_record(record: dict[str, Any]) -> RunEvent:
    if scored := record.get("validation"):
        rates = {key: Rate(*scored[key]) for key in ("pass_at_1", "pass_at_k")}
        record["validation"] = Validation(**scored | rates)
    if gpu := record.get("gpu"):
        record["gpu"] = Gpu(*gpu)
    return _KINDS[record.pop("event")](**record)


@dataclass
class RunState:
    started: Started | None = None
    loaded: Loaded | None = None
    progress: Progress | None = None
    ended: Ended | None = None
    rounds: list[Round] = field(default_factory=list)
    losses: list[float] = field(default_factory=list)
    # How much of the log this is the sum of.
    bytes_read: int = 0

    @property
    def finished(self) -> bool:
        return self.ended is not None and self.ended.how == "finished"

    @property
    def selected(self) -> Round | None:
        """Each round is judged alone, so one that has been passed over is never selected later."""
        return max(
            self.rounds,
            key=lambda each: (each.validation.merit, each.validation.distinct_shapes),
            default=None,
        )

    def take(self, event: RunEvent) -> None:
        match event:
            case Started():
                self.started, self.progress, self.ended = event, None, None
            case Loaded():
                self.loaded = event
            case Progress():
                self.progress = event
                if event.loss is not None:
                    self.losses.append(event.loss)
            case Round():
                self.rounds.append(event)
            case Ended():
                self.ended = event
