"""Reads one file into columns of numbers. Every refusal names its line."""

from dataclasses import dataclass

from kit.text import excerpt
from languages.stratlite.builtins import FIELDS
from litetui.candles.containers import open_sheet
from litetui.candles.frames import pl
from litetui.candles.layout import Layout, find_layout
from litetui.candles.names import PRICES
from litetui.candles.numbers import NOTHING, plain_digits, to_floats
from litetui.candles.options import ReadOptions
from litetui.candles.remarks import Remarks
from litetui.candles.sheet import Sheet
from litetui.candles.times import AmbiguousDates, is_count, is_year_first, microseconds
from litetui.errors import UserError

MAX_ROWS = 20_000_000
# From here up, a float cannot be trusted with the cents.
HUGE_PRICE = 1e13


@dataclass
class Table:
    name: str
    unit: str
    # `line`, `time` (perhaps null), the fields as floats, and the digits of any huge prices.
    rows: pl.DataFrame
    layout: Layout


def read_table(path: str, options: ReadOptions, remarks: Remarks) -> Table:
    with open_sheet(path) as sheet:
        layout = find_layout(sheet, options)
        rows = _Reading(sheet, layout, options, remarks).rows()
        return Table(sheet.name, sheet.unit, rows, layout)


@dataclass
class _Reading:
    sheet: Sheet
    layout: Layout
    options: ReadOptions
    remarks: Remarks

    def rows(self) -> pl.DataFrame:
        batches, layout = [], self.layout
        # One column more than the header has, to catch a row that has too many.
        plain, indices = self._plain_numbers(), (*layout.columns.values(), layout.width)
        for batch in self.sheet.batches(layout.first, {index: index in plain for index in indices}):
            if len(batch) and batch["line"][-1] > MAX_ROWS:
                raise UserError(f"{self.sheet.name} has more than the limit of {MAX_ROWS:,} rows")
            rows = self._numbers(self._cells(batch))
            # Text takes far more memory, but other times can be read only once all have been seen.
            batches.append(self._timed(rows) if self._has_plain_dates() else rows)
        rows = pl.concat(batches, how="diagonal_relaxed")
        if rows.is_empty():
            raise UserError(f"{self.sheet.name} has no candles: none of its rows has prices")
        if "symbol" in rows and len(symbols := rows["symbol"].drop_nulls().unique()) > 1:
            named = excerpt(" and ".join(sorted(symbols)[:2]))
            raise UserError(f"{self.sheet.name} mixes assets, such as {named}: keep one")
        if "time" not in rows:
            rows = rows.with_columns(time=pl.lit(None, pl.Int64))
        elif not self._has_plain_dates():
            rows = self._timed(rows)
        return rows.drop("symbol", strict=False)

    def _has_plain_dates(self) -> bool:
        columns, first = self.layout.columns, self.sheet.head[self.layout.first]
        dates = first[columns.get("date", columns.get("time", len(first))) :]
        return bool(dates) and is_year_first(dates[0])

    def _plain_numbers(self) -> list[int]:
        """The columns that the table library can be left to read, which is three times faster."""
        columns, head = self.layout.columns, self.sheet.head[self.layout.first :]
        first = head[0] + [""] * self.layout.width
        opens = pl.Series([row[columns["open"]] for row in head if len(row) > columns["open"]])
        if (
            self.layout.decimal_comma
            or (to_floats(opens.cast(str), False) > HUGE_PRICE / 1e6).any()
        ):
            return []
        has_counts = (
            "time" in columns and "date" not in columns and is_count(first[columns["time"]])
        )
        return [columns[each] for each in (*FIELDS, *["time"] * has_counts) if each in columns]

    def _cells(self, batch: pl.DataFrame) -> pl.DataFrame:
        """By meaning, without the rows that have no prices."""
        columns, width = self.layout.columns, self.layout.width
        named = {meaning: pl.col(str(index)) for meaning, index in columns.items()}
        cells = batch.select("line", **named, surplus=pl.col(str(width)))
        cells = cells.with_columns(pl.col(pl.String).str.strip_chars(' \t"\xa0\ufeff'))
        if "date" in columns:
            cells = cells.with_columns(time=pl.concat_str("date", "time", separator=" "))
        unpriced = pl.all_horizontal(_is_nothing(cells, price) for price in PRICES)
        if (skipped := cells.filter(unpriced)).height:
            written = pl.any_horizontal(pl.exclude("line").cast(pl.String).str.len_bytes() > 0)
            self.remarks.skipped(self.sheet, skipped.filter(written)["line"])
            cells = cells.filter(~unpriced)
        if cells.schema["open"] == pl.String and self.layout.first:
            # Files that were pasted together repeat their header.
            above = self.sheet.head[: self.layout.first]
            titles = [row[columns["open"]] for row in above if len(row) > columns["open"]]
            cells = cells.filter(~pl.col("open").is_in(titles).fill_null(False))
        too_long = (cells["surplus"].str.len_bytes() > 0).fill_null(False)
        cause = f"it has more than the {width} columns above it"
        return self.remarks.without(self.sheet, cells, too_long, lambda _: cause)

    def _numbers(self, cells: pl.DataFrame) -> pl.DataFrame:
        comma, fields = self.layout.decimal_comma, [field for field in FIELDS if field in cells]
        is_typed = all(cells.schema[field] == pl.Float64 for field in fields)
        is_clean = (
            is_typed
            and cells.select(
                pl.all_horizontal(pl.col(fields).is_finite().all(ignore_nulls=False))
            ).item()
        )
        for field in [] if is_clean else fields:
            floats = to_floats(cells[field], comma)
            is_bad = floats.is_null() | floats.is_infinite()
            if field == "volume" and floats.has_nulls():
                is_bad &= ~cells.select(_is_nothing(cells, field)).to_series()
            elif (
                field in PRICES and cells.schema[field] == pl.String and (floats > HUGE_PRICE).any()
            ):
                cells = cells.with_columns(
                    plain_digits(cells[field], comma).alias(f"{field}_digits")
                )
            cells = self._converted(cells, field, floats, is_bad.fill_null(False))
        return cells.drop("surplus", "date", strict=False)

    def _timed(self, rows: pl.DataFrame) -> pl.DataFrame:
        try:
            times = microseconds(rows["time"], self.options.date_order)
        except AmbiguousDates:
            raise UserError(
                f"{self.sheet.name}: day and month cannot be told apart in dates such as "
                f"{excerpt(rows['time'].drop_nulls()[-1])}; "
                "give `--date-order day-first` or `--date-order month-first`"
            ) from None
        return self._converted(rows, "time", times, times.is_null())

    def _converted(
        self, cells: pl.DataFrame, meaning: str, values: pl.Series, is_bad: pl.Series
    ) -> pl.DataFrame:
        def cause(index: int) -> str:
            written = cells[meaning][index]
            is_empty = written is None or written == ""
            return f"the {meaning} " + (
                "is empty" if is_empty else f"`{excerpt(str(written))}` cannot be read"
            )

        return self.remarks.without(
            self.sheet, cells.with_columns(values.alias(meaning)), is_bad, cause
        )


def _is_nothing(cells: pl.DataFrame, meaning: str) -> pl.Expr:
    column = pl.col(meaning)
    is_text = cells.schema[meaning] == pl.String
    return (column.str.to_lowercase().is_in(NOTHING) if is_text else column.is_nan()).fill_null(
        True
    )
