"""What every kind of candle file comes down to: rows of cells, not yet given a meaning."""

from collections.abc import Iterator, Mapping
from typing import Protocol

from litetui.candles.frames import pl

HEAD_ROWS = 200


class Sheet(Protocol):
    name: str
    # What the rows are called in messages.
    unit: str
    # The first rows as trimmed text, titles and header included.
    head: list[list[str]]
    # Whether commas could be decimal marks without any quoting.
    favours_decimal_comma: bool

    def batches(self, first: int, wanted: Mapping[int, bool]) -> Iterator[pl.DataFrame]:
        """The rows from `head[first]` on: `line`, and each wanted column under its number.

        A column for which `wanted` is true may come as floats. One that is not there is null.
        """
