"""Finds where a sheet's candles start, and what each column means."""

import re
from dataclasses import dataclass

from kit.text import excerpt
from languages.stratlite.builtins import FIELDS
from litetui.candles.frames import pl
from litetui.candles.names import PRICES, columns_named
from litetui.candles.numbers import decimal_mark, looks_numeric, to_floats
from litetui.candles.options import ReadOptions
from litetui.candles.sheet import Sheet
from litetui.candles.times import is_clock, looks_like_time
from litetui.errors import UserError

_ROWS_SEARCHED = 60
_HINT = "say what each column is, as in `--columns time,open,high,low,close,volume`"


@dataclass(frozen=True)
class Layout:
    # The index in the sheet's head of the first candle.
    first: int
    width: int
    # By meaning. "date" is there only beside a separate "time".
    columns: dict[str, int]
    decimal_comma: bool
    # True if nothing but custom says in what order the prices stand.
    is_assumed: bool


def find_layout(sheet: Sheet, options: ReadOptions) -> Layout:
    head = sheet.head
    searched = enumerate(head[:_ROWS_SEARCHED])
    header = next(
        (i for i, cells in searched if _has_prices(cells) and not _is_candle(cells)), None
    )
    first = _first_candle(sheet, header, options)
    rows = [cells for cells in head[first:] if _is_candle(cells)] or [head[first]]
    width = len(head[first]) if header is None else len(head[header])
    if options.columns:
        columns = _given(options.columns, width, sheet.name)
    elif header is None:
        columns = _positional(
            max(rows[:9], key=lambda row: sum(map(looks_numeric, row))), sheet.name
        )
        # The first row may be the one that is cut short.
        width = max(width, columns["close"] + 1)
    else:
        columns = _named(head[header], rows, sheet.name)
    numeric = [columns[field] for field in FIELDS if field in columns]
    samples = [cells[index] for cells in rows for index in numeric if index < len(cells)]
    comma = decimal_mark(samples, sheet, options) == "comma"
    if not options.columns:
        names = None if header is None else head[header]
        columns |= _volume(names, _Sample(rows, comma), columns, width)
    return Layout(first, width, columns, comma, header is None and not options.columns)


@dataclass(frozen=True)
class _Sample:
    rows: list[list[str]]
    decimal_comma: bool

    def numbers(self, column: int) -> pl.Series:
        cells = [row[column] if column < len(row) else None for row in self.rows]
        return to_floats(pl.Series(cells, dtype=pl.String), self.decimal_comma)


def _has_prices(cells: list[str]) -> bool:
    return all(columns_named(cells, price) for price in PRICES)


def _is_candle(cells: list[str]) -> bool:
    return sum(map(looks_numeric, cells)) >= len(PRICES)


def _first_candle(sheet: Sheet, header: int | None, options: ReadOptions) -> int:
    head = sheet.head
    if header is not None:
        for index in range(header + 1, len(head)):
            # Such as the rows of tickers and of the index's name that pandas writes.
            cells = head[index]
            if any(cells) and (len({*cells[1:]}) > 1 or re.search(r"\d", cells[0])):
                return index
        raise UserError(f"{sheet.name} has a header but no candles")
    first = next((i for i, cells in enumerate(head[:_ROWS_SEARCHED]) if _is_candle(cells)), None)
    if first is None:
        raise UserError(f"{sheet.name}: found no candles, which have an open, high, low and close")
    # pandas numbers the columns that have no names.
    first += head[first][-4:] in ([*map(str, range(n, n + 4))] for n in range(20))
    above = next((cells for cells in head[:first][::-1] if any(cells)), [])
    is_header = sum(bool(c) and not looks_numeric(c) for c in above) >= max(4, len(above) - 1)
    if is_header and len(above) == len(head[first]) and not options.columns:
        missing = " or ".join(price for price in PRICES if not columns_named(above, price))
        names = excerpt(", ".join(above), 80)
        raise UserError(f"{sheet.name}: none of `{names}` is known to mean {missing}; {_HINT}")
    return first


def _given(names: tuple[str, ...], width: int, file: str) -> dict[str, int]:
    columns = {name: i for i, name in enumerate(names) if name in (*FIELDS, "time", "date")}
    if max(columns.values()) >= width:
        raise UserError(f"--columns names {len(names)} columns, and {file} has {width}")
    if "time" not in columns and "date" in columns:
        columns["time"] = columns.pop("date")
    return columns


def _positional(cells: list[str], file: str) -> dict[str, int]:
    time = next(i for i, cell in enumerate(cells) if looks_numeric(cell) or looks_like_time(cell))
    columns = {"date": time, "time": time + 1} if is_clock(cells[time + 1]) else {"time": time}
    prices = {price: columns["time"] + place for place, price in enumerate(PRICES, 1)}
    if prices["close"] >= len(cells):
        raise UserError(f"{file} has no header, and too few columns for a time and prices; {_HINT}")
    return columns | prices


def _named(names: list[str], rows: list[list[str]], file: str) -> dict[str, int]:
    columns = {}
    for meaning in (*FIELDS, "time", "date", "symbol"):
        for group in columns_named(names, meaning)[:1]:
            if len(group) > 1 and meaning in PRICES:
                both = " and ".join(f"`{excerpt(names[index])}`" for index in group[:2])
                raise UserError(f"{file}: {both} could each be the {meaning}; {_HINT}")
            columns[meaning] = group[0]
    first = rows[0] + [""] * len(names)
    date = columns.pop("date", None)
    if date is not None and "time" in columns and is_clock(first[columns["time"]]):
        columns["date"] = date
    elif date is not None and not ("time" in columns and looks_like_time(first[columns["time"]])):
        columns["time"] = date
    elif "time" not in columns:
        # An index, which pandas writes under no name or under the wrong one.
        unclaimed = (i for i in range(min(2, len(names))) if i not in columns.values())
        for index in [i for i in unclaimed if looks_like_time(first[i])][:1]:
            columns["time"] = index
    return columns


def _volume(
    names: list[str] | None, sample: _Sample, columns: dict[str, int], width: int
) -> dict[str, int]:
    low, high = sample.numbers(columns["low"]), sample.numbers(columns["high"])
    if names is None:
        after = columns["close"] + 1
        # An average price can stand between the close and the volume.
        average = sample.numbers(after)
        if after + 1 < width and (average > 0).sum() > 2:
            after += (average.is_between(low, high) | (average == 0)).all()
        return {"volume": after} if after < width else {}
    groups = columns_named(names, "volume")
    volumes = {index: sample.numbers(index) for group in groups for index in group}

    def is_turnover(index: int) -> bool:
        """Whether it is another of them, times the price."""
        others = (volumes[index] / each for other, each in volumes.items() if other != index)
        return any(
            ratio.is_between(low * 0.99, high * 1.01).sum() * 2 > len(low) for ratio in others
        )

    # MetaTrader fills its real volume with zeros where it has only ticks.
    ranked = sorted(volumes, key=lambda i: (not (volumes[i] > 0).any(), is_turnover(i)))
    return {"volume": ranked[0]} if ranked else {}
