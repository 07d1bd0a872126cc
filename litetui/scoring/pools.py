"""Pools: JSON Lines of `id` and `source`, and perhaps `style` and `logprob`."""

import math
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from kit.text import excerpt
from litetui.errors import UserError
from litetui.files import MIB, STDIN, display_name
from litetui.json_lines import read_json_lines, text_field

_KEPT_BYTES = 32 * MIB


class Entry(NamedTuple):
    id: str | int
    source: str
    style: str | None = None
    logprob: float | None = None


class Pool:
    """Streams its entries. A file is checked whole first, so a bad line leaves no half result."""

    def __init__(self, path: str | Path, task_ids: Container[str] | None = None) -> None:
        self._path, self._task_ids = path, task_ids
        # None for a pipe, which can be read only once.
        self.size: int | None = None
        self._kept: list[Entry] = []
        if path != STDIN and Path(path).is_file():
            if Path(path).stat().st_size <= _KEPT_BYTES:
                self._kept = [*self._read()]
            self.size = sum(1 for _ in self)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._kept) if self._kept else self._read()

    def _read(self) -> Iterator[Entry]:
        number = -1
        for number, (place, record) in enumerate(read_json_lines(self._path)):
            yield self._entry(record, place, number)
        if number < 0:
            raise UserError(f"{display_name(self._path)} holds no samples")

    def _entry(self, record: dict[str, Any], place: str, number: int) -> Entry:
        name = text_field(record, "id", place, str(number) if self._task_ids is None else None)
        if self._task_ids is not None and name not in self._task_ids:
            raise UserError(f"{place}: no task has the id {excerpt(name)}")
        logprob = record.get("logprob")
        is_number = isinstance(logprob, int | float) and -math.inf <= logprob < 2**53
        if logprob is not None and not is_number:
            raise UserError(f'{place}: "logprob" must be a number')
        source = text_field(record, "source", place)
        return Entry(record.get("id", name), source, style_of(record, place) or None, logprob)


def style_of(record: dict[str, Any], place: str) -> str:
    """Its name or number, whatever its case or closing full stop. Empty if it has none."""
    style = text_field(record, "style" if "style" in record else "style_idx", place, "")
    return normalize("NFKC", style).strip().rstrip(" .").lower()
