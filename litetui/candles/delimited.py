"""Reads CSV and its kin a few megabytes at a time, so that no file is ever held whole."""

import csv
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import IO

from kit.text import excerpt
from litetui.candles.frames import pl
from litetui.candles.sheet import HEAD_ROWS
from litetui.errors import UserError

# The rarest in ordinary text first, since decimal commas can pass for separators.
_SEPARATORS = "\t;|,"
_FEWEST_COLUMNS = 4
_LONGEST_LINE = 100_000
_BATCH_BYTES = 4 << 20


class Delimited:
    unit = "line"

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.name, self._file = name, file
        lines = islice(iter(self._line, b""), HEAD_ROWS)
        self._lines = [line.decode("utf-8-sig", "replace") for line in lines]
        wide = {
            mark: sum(line.count(mark) >= _FEWEST_COLUMNS - 1 for line in self._lines)
            for mark in _SEPARATORS
        }
        self._separator = next((m for m in wide if 2 * wide[m] > max(wide.values())), " ")
        self.favours_decimal_comma = self._separator == ";"
        self.head = [self._cells(line) for line in self._lines]

    def batches(self, first: int, wanted: Mapping[int, bool]) -> Iterator[pl.DataFrame]:
        line, head = first + 1, "".join(self._lines[first:]).encode()
        while content := b"".join((head, self._file.read(_BATCH_BYTES), self._line())):
            rows = self._parse(content, wanted).with_row_index("line", line)
            yield rows
            line, head = line + len(rows), b""

    def _line(self) -> bytes:
        line = self._file.readline(_LONGEST_LINE)
        if len(line) == _LONGEST_LINE:
            raise UserError(f"{self.name} has a line of over {_LONGEST_LINE:,} bytes")
        return line

    def _cells(self, line: str) -> list[str]:
        rows = csv.reader(
            [line.replace("\r", "")], delimiter=self._separator, skipinitialspace=True
        )
        return [cell.strip() for cell in next(rows, [])]

    def _parse(self, content: bytes, wanted: Mapping[int, bool]) -> pl.DataFrame:
        schema = {
            str(n): pl.Float64 if wanted.get(n) else pl.String for n in range(max(wanted) + 1)
        }
        try:
            rows = pl.scan_csv(
                content,
                has_header=False,
                separator=self._separator,
                schema=schema,
                encoding="utf8" if content.isascii() else "utf8-lossy",
                truncate_ragged_lines=True,
                missing_columns="insert",
                raise_if_empty=False,
            )
            return rows.select(map(str, wanted)).collect()
        except pl.exceptions.PolarsError as error:
            if any(wanted.values()):
                return self._parse(content, dict.fromkeys(wanted, False))
            reason = excerpt(str(error).partition("\n")[0], 120)
            message = f"{self.name} is not well-formed CSV; check its quotes ({reason})"
            raise UserError(message) from error
