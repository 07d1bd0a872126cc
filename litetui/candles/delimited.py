"""Reads CSV and its kin a few megabytes at a time, so that no file is ever held whole."""

import csv
from collections.abc import Collection, Iterator
from itertools import islice
from typing import TextIO

import polars as pl

from kit.text import excerpt
from litetui.candles.sheet import HEAD_ROWS
from litetui.errors import UserError

# The rarest in ordinary text first, since decimal commas can pass for separators.
_SEPARATORS = "\t;|,"
_FEWEST_COLUMNS = 4
_LONGEST_LINE = 100_000
_BATCH_CHARACTERS = 4 << 20


class Delimited:
    unit = "line"

    def __init__(self, text: TextIO, name: str) -> None:
        self.name, self._text = name, text
        self._lines = [line.lstrip("\ufeff") for line in islice(iter(self._line, ""), HEAD_ROWS)]
        wide = {
            mark: sum(line.count(mark) >= _FEWEST_COLUMNS - 1 for line in self._lines)
            for mark in _SEPARATORS
        }
        self._separator = next((m for m in wide if 2 * wide[m] > max(wide.values())), " ")
        self.favours_decimal_comma = self._separator == ";"
        self.head = [self._cells(line) for line in self._lines]

    def batches(self, first: int, width: int, numbers: Collection[int]) -> Iterator[pl.DataFrame]:
        line, text = first + 1, "".join(self._lines[first:])
        while text := text + self._text.read(_BATCH_CHARACTERS) + self._line():
            rows = self._parse(text.encode(), width, numbers).with_row_index("line", line)
            yield rows
            line, text = line + len(rows), ""

    def _line(self) -> str:
        line = self._text.readline(_LONGEST_LINE)
        if len(line) == _LONGEST_LINE:
            raise UserError(f"{self.name} has a line of over {_LONGEST_LINE:,} characters")
        return line

    def _cells(self, line: str) -> list[str]:
        rows = csv.reader([line], delimiter=self._separator, skipinitialspace=True)
        return [cell.strip() for cell in next(rows, [])]

    def _parse(self, content: bytes, width: int, numbers: Collection[int]) -> pl.DataFrame:
        schema = {str(n): pl.Float64 if n in numbers else pl.String for n in range(width + 1)}
        try:
            return pl.read_csv(
                content,
                has_header=False,
                separator=self._separator,
                schema=schema,
                truncate_ragged_lines=True,
                missing_columns="insert",
                raise_if_empty=False,
            )
        except pl.exceptions.PolarsError as error:
            if numbers:
                return self._parse(content, width, ())
            reason = excerpt(str(error).partition("\n")[0], 120)
            message = f"{self.name} is not well-formed CSV; check its quotes ({reason})"
            raise UserError(message) from error
