"""Reads JSON, Parquet and Feather as sheets. A row of names stands first, where there are names."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import IO, Any

from kit.text import excerpt
from litetui.candles.frames import pl
from litetui.candles.sheet import HEAD_ROWS
from litetui.errors import UserError
from litetui.files import MIB

MAX_JSON_BYTES = 256 * MIB
_BATCH_ROWS = 1 << 17
_MOST_COLUMNS, _DEEPEST_WRAPPER = 200, 4

Columns = dict[str, Any]


class _Frame:
    unit = "row"
    favours_decimal_comma = False

    def __init__(self, name: str, frame: pl.DataFrame, *, has_names: bool) -> None:
        frame = frame.select(n for n, kind in frame.schema.items() if _is_plain(kind))
        self.name, self._frame, self._header_rows = name, frame, int(has_names)
        texts = frame.head(HEAD_ROWS).select(pl.all().cast(pl.String).fill_null("")).rows()
        self.head = [frame.columns] * has_names + [[cell.strip() for cell in row] for row in texts]

    def batches(self, first: int, wanted: Mapping[int, bool]) -> Iterator[pl.DataFrame]:
        columns = [self._column(index, wanted[index]).alias(str(index)) for index in wanted]
        for start in range(first - self._header_rows, len(self._frame), _BATCH_ROWS):
            rows = self._frame.slice(start, _BATCH_ROWS).select(columns)
            yield rows.with_row_index("line", start + 1)

    def _column(self, index: int, is_number: bool) -> pl.Expr:
        if index >= self._frame.width:
            return pl.lit(None, pl.String)
        kind = self._frame.dtypes[index]
        if kind == pl.Datetime or (is_number and kind == pl.Float64):
            return pl.nth(index)
        # Through text, a 32-bit float gives the shortest decimal that it stands for.
        return pl.nth(index).cast(pl.String)


def table_sheet(file: IO[bytes], name: str, *, is_parquet: bool) -> _Frame:
    try:
        return _Frame(name, (pl.read_parquet if is_parquet else pl.read_ipc)(file), has_names=True)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        kind, reason = "Parquet" if is_parquet else "Feather", excerpt(str(error), 120)
        raise UserError(f"{name} is not a whole {kind} file ({reason})") from error


def json_sheet(file: IO[bytes], name: str) -> _Frame:
    content = file.read(MAX_JSON_BYTES + 1)
    if len(content) > MAX_JSON_BYTES:
        raise UserError(f"{name} is larger than the limit for JSON, 256 MiB: save it as CSV")
    columns = _find_columns(_parsed(content.decode("utf-8-sig", "replace"), name), _DEEPEST_WRAPPER)
    if not columns or len(columns) > _MOST_COLUMNS:
        raise UserError(f"{name}: found no candles in this JSON")
    try:
        series = [pl.Series(key, cells, pl.String, strict=False) for key, cells in columns.items()]
    except UnicodeEncodeError as error:
        raise UserError(f"{name}: {excerpt(ascii(error.object))} holds half a character") from None
    return _Frame(name, pl.DataFrame(series), has_names=not all(map(str.isdecimal, columns)))


def _parsed(content: str, name: str) -> Any:
    # Numbers stay as they were written.
    decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).decode
    try:
        return decode(content)
    except RecursionError:
        raise UserError(f"{name}: this JSON nests too deeply") from None
    except json.JSONDecodeError as error:
        with suppress(ValueError, RecursionError):
            return [decode(line) for line in content.splitlines() if line.strip()]
        place = f"line {error.lineno}, column {error.colno}"
        raise UserError(f"{name}, {place}: this is not valid JSON ({error.msg})") from error


def _find_columns(value: Any, depth: int) -> Columns | None:
    """Candles are a list of rows, or named columns, perhaps inside a reply's wrapping."""
    if isinstance(value, list):
        return _columns_of_rows(value)
    if not (isinstance(value, dict) and depth):
        return None
    if {"columns", "data"} <= value.keys() and isinstance(value["columns"], list):
        cells = (_find_columns(value["data"], 1) or {}).values()
        named = dict(zip(map(str, value["columns"]), cells, strict=False))
        return _same_length(named | {"": value.get("index")})
    if len(named := _same_length(value)) >= 4:
        return named
    inside = [each for each in value.values() if isinstance(each, dict)]
    if inside and len(inside) == len(value) and all(map(_is_flat, inside)):
        if all(key[:1].isdigit() for key in value):
            return {"": [*value], **(_columns_of_rows(inside) or {})}
        return _same_length(
            {"": [*inside[0]]} | {k: [*map(v.get, inside[0])] for k, v in value.items()}
        )
    found = (_find_columns(each, depth - 1) for each in value.values())
    return next((columns for columns in found if columns and len(columns) >= 4), None)


def _columns_of_rows(rows: list[Any]) -> Columns | None:
    if rows and all(isinstance(row, list) and len(row) <= _MOST_COLUMNS for row in rows):
        columns = enumerate(zip_longest(*rows))
        return {str(index): cells for index, cells in columns if _is_flat(cells[:1])}
    if rows and all(isinstance(row, dict) for row in rows):
        keys = [key for key, cell in rows[0].items() if _is_flat([cell])]
        return {key: [row.get(key) for row in rows] for key in keys[: _MOST_COLUMNS + 1]}
    return None


def _same_length(members: dict[str, Any]) -> Columns:
    lists = {k: v for k, v in members.items() if isinstance(v, list | tuple) and _is_flat(v[:1])}
    longest = max(map(len, lists.values()), default=0)
    return {key: cells for key, cells in lists.items() if len(cells) == longest}


def _is_flat(cells: Any) -> bool:
    values = cells.values() if isinstance(cells, dict) else cells
    return not any(isinstance(cell, list | dict) for cell in values)


def _is_plain(kind: pl.DataType) -> bool:
    return not (kind.is_nested() or kind in (pl.Binary, pl.Duration, pl.Object))
