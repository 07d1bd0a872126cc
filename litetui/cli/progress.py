"""Shows on stderr how far slow work has got. Quick work shows nothing."""

import re
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from kit import printable

Item = TypeVar("Item")

_ON_A_TERMINAL, _IN_A_LOG = 0.25, 3.0


class Progress:
    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._rewrites = sys.stderr.isatty()
        self._pause = _ON_A_TERMINAL if self._rewrites else _IN_A_LOG
        self._shown_at, self._width, self._topic = time.monotonic(), 0, ""

    def show(self, done: int, total: int | None, unit: str = "") -> None:
        if time.monotonic() - self._shown_at >= self._pause:
            of_total = f" of {total:,}{unit} ({done / total:.0%})" if total else unit
            self.say(f"{self._doing}: {done:,}{of_total}")

    def mention(self, message: str) -> None:
        """At once if it is news, and now and then if only its numbers have changed."""
        topic = re.sub(r"\d", "", message)
        if topic != self._topic or time.monotonic() - self._shown_at >= self._pause:
            self._topic = topic
            self.say(message)

    def say(self, line: str) -> None:
        self._shown_at, line = time.monotonic(), printable(line)
        if self._rewrites:
            line, self._width = line.ljust(self._width), len(line)
        print(line, end="\r" if self._rewrites else "\n", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._width:
            self.say("")


def tracked(items: Iterable[Item], total: int | None, doing: str) -> Iterator[Item]:
    progress = Progress(doing)
    try:
        for done, item in enumerate(items, 1):
            yield item
            progress.show(done, total)
    finally:
        progress.close()
