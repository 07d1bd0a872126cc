"""Turns a phase's many small steps into a progress event now and then."""

import time
from collections.abc import Callable

from litetui.training.events import Gpu, Progress, RunEvent

Report = Callable[[RunEvent], None]

_SECONDS_BETWEEN_EVENTS = 1.0


class Meter:
    def __init__(
        self, phase: str, report: Report, gauges: Callable[[], Gpu | None], done: float = 0.0
    ) -> None:
        """`done` is the share that an earlier trainer did."""
        self._phase, self._report, self._gauges, self._done = phase, report, gauges, done
        self._started, self._told, self._losses = time.monotonic(), 0.0, list[float]()
        self._tokens = 0
        report(Progress(phase, done))

    def update(self, fraction: float, tokens: int = 0, loss: float | None = None) -> None:
        """`tokens` are those since the last update."""
        self._tokens += tokens
        self._losses += [] if loss is None else [loss]
        spent, gained = time.monotonic() - self._started, fraction - self._done
        if self._told and spent - self._told < _SECONDS_BETWEEN_EVENTS:
            return
        left = round(spent * (1 - fraction) / gained) if gained > 0.02 else None
        mean = round(sum(self._losses) / len(self._losses), 4) if self._losses else None
        speed = round(self._tokens / spent)
        self._report(Progress(self._phase, round(fraction, 3), left, speed, mean, self._gauges()))
        self._told, self._losses = spent, []
