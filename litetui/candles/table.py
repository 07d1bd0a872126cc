"""Reads one CSV file into exact columns. Every refusal names its line."""

import polars as pl

from kit.text import excerpt
from languages.stratlite.builtins import FIELDS
from litetui.candles.layout import Layout, find_layout
from litetui.candles.numbers import exact, uses_decimal_comma
from litetui.candles.times import AmbiguousDates, microseconds
from litetui.errors import UserError
from litetui.files import MIB, read_text

MAX_FILE_BYTES = 1024 * MIB


def read_table(path: str) -> pl.DataFrame:
    """`line`, `time`, and the five fields as exact numbers. A column that it lacks is null."""
    text = read_text(path, MAX_FILE_BYTES)
    layout = find_layout(text, path)
    cells = _cells(text, layout, path)
    if cells.is_empty():
        raise UserError(f"{path} has a header but no candles")
    fields = [field for field in FIELDS if field in cells.columns]

    decimal_comma = uses_decimal_comma(pl.concat(cells.select(fields)), layout.separator)
    if decimal_comma is None:
        raise UserError(
            f"{path}: cannot tell whether a number such as {excerpt(cells['open'][0] or '')} has "
            "decimals or thousands; save it with commas between columns, and decimal points"
        )
    columns = {field: exact(cells[field], decimal_comma) for field in fields}
    if "time" in cells.columns:
        try:
            columns["time"] = microseconds(cells["time"])
        except AmbiguousDates:
            raise UserError(
                f"{path}: day and month cannot be told apart in dates such as "
                f"{excerpt(cells['time'][-1])}; write them as YYYY-MM-DD"
            ) from None
    for meaning, column in columns.items():
        if column.has_nulls():
            row = cells.row(column.is_null().arg_true()[0], named=True)
            problem = f"`{excerpt(row[meaning])}` cannot be read" if row[meaning] else "is empty"
            raise UserError(f"{path}, line {row['line']}: the {meaning} {problem}")
    absent = {"time": pl.lit(None, pl.Int64), "volume": pl.lit(None, pl.Int128)}
    return cells.select("line", **(absent | columns))


def _cells(text: str, layout: Layout, path: str) -> pl.DataFrame:
    """The columns that have a meaning, as trimmed text, without blank rows."""
    try:
        # One column more than the header has, to catch a row that has too many.
        table = pl.read_csv(
            text.encode(),
            has_header=False,
            separator=layout.separator,
            skip_lines=layout.skipped_lines,
            schema={str(column): pl.String for column in range(layout.width + 1)},
            truncate_ragged_lines=True,
            missing_columns="insert",
            raise_if_empty=False,
        )
    except pl.exceptions.PolarsError as error:
        reason = excerpt(str(error).partition("\n")[0], 120)
        raise UserError(f"{path} is not well-formed CSV; check its quotes ({reason})") from error
    meanings = layout.columns | {"surplus": layout.width}
    cells = table.select(
        pl.col(str(column)).str.strip_chars().replace("", None).alias(meaning)
        for meaning, column in meanings.items()
    ).with_row_index("line", layout.skipped_lines + 1)
    cells = cells.filter(pl.any_horizontal(pl.col(*meanings).is_not_null()))
    for line in cells.filter(pl.col("surplus").is_not_null())["line"].head(1):
        raise UserError(
            f"{path}, line {line}: it has more than the {layout.width} columns above it"
        )
    if "date" in meanings:
        cells = cells.with_columns(time=pl.concat_str("date", "time", separator=" "))
    return cells
