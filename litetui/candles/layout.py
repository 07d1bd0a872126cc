"""Finds where a CSV file's candles start, and what each column means."""

import csv
import re
from dataclasses import dataclass

from languages.stratlite.builtins import FIELDS
from litetui.errors import UserError

PRICES = FIELDS[:4]

_SEPARATORS = ",;\t|"
_LINES_SEARCHED = 50
_LONGEST_LINE = 10_000
# For each meaning, its names with the likeliest first. Only letters count.
_NAMES = {
    "time": ("opentime", "timestamp", "datetime", "time", "date"),
    "open": ("open", "o"),
    "high": ("high", "h"),
    "low": ("low", "l"),
    "close": ("close", "c"),
    "volume": ("volume", "tickvol", "vol", "v"),
}
_NUMBER = re.compile(r"\s*[0-9][0-9.,\s]*([eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class Layout:
    separator: str
    # How many lines stand above the first candle.
    skipped_lines: int
    width: int
    # By meaning. "date" is there only beside a separate "time".
    columns: dict[str, int]


def find_layout(text: str, name: str) -> Layout:
    head = text[: _LINES_SEARCHED * _LONGEST_LINE].split("\n")[:_LINES_SEARCHED]
    lines = [line[:_LONGEST_LINE].replace("\r", "") for line in head]
    for separator in _SEPARATORS:
        rows = [next(csv.reader([line], delimiter=separator), []) for line in lines]
        for index, cells in enumerate(rows):
            if columns := _named_columns(cells, name):
                return Layout(separator, index + 1, len(cells), columns)
        # Binance writes no header. Below a header that we cannot read, the order would be a guess.
        full = [i for i, cells in enumerate(rows) if sum(map(bool, cells)) >= len(_NAMES)]
        if full and sum(bool(_NUMBER.fullmatch(cell)) for cell in rows[full[0]]) >= len(PRICES):
            in_order = {meaning: column for column, meaning in enumerate(_NAMES)}
            return Layout(separator, full[0], len(rows[full[0]]), in_order)
    raise UserError(
        f"{name}: found no candles; expected a header with the columns {', '.join(_NAMES)}, "
        "or those columns in that order with no header, as Binance writes them"
    )


def _named_columns(cells: list[str], name: str) -> dict[str, int] | None:
    names = [re.sub("[^a-z]", "", re.sub(r"\(.*\)", "", cell.lower())) for cell in cells]
    found = {
        meaning: next((each for each in spellings if each in names), None)
        for meaning, spellings in _NAMES.items()
    }
    if not all(found[price] for price in PRICES):
        return None
    if found["time"] == "time" and "date" in names:
        found["date"] = "date"
    for spelling in filter(None, found.values()):
        if names.count(spelling) > 1:
            raise UserError(f"{name}: two columns are called {spelling}; keep one")
    return {meaning: names.index(spelling) for meaning, spelling in found.items() if spelling}
