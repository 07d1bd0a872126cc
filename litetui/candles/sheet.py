"""What every kind of candle file comes down to: rows of cells, not yet given a meaning."""

from collections.abc import Collection, Iterator
from typing import Protocol

import polars as pl

HEAD_ROWS = 1000


class Sheet(Protocol):
    name: str
    # What the rows are called in messages.
    unit: str
    # The first rows as trimmed text, titles and header included.
    head: list[list[str]]
    # Whether commas could be decimal marks without any quoting.
    favours_decimal_comma: bool

    def batches(self, first: int, width: int, numbers: Collection[int]) -> Iterator[pl.DataFrame]:
        """The rows from `head[first]` on: `line`, and each column under its number from 0.

        The columns in `numbers` may come as floats. Column `width` shows a row that is too long.
        """
