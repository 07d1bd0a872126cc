"""Reads a column of times, which serve to put candles in order. A time with no zone is UTC."""

import polars as pl

_DATES = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d.%m.%Y", "%d.%m.%y"),
    *("%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y", "%m-%d-%Y", "%d-%m-%Y"),
    *("%d %B %Y", "%B %d, %Y", "%B %d %Y", "%d-%b-%Y", "%d-%b-%y"),
)
_CLOCKS = (
    *("", "T%H:%M:%S%.f%#z", "T%H:%M:%S%.f", "T%H:%M", " %H:%M:%S%.f%#z", " %H:%M:%S%.f"),
    *(" %H:%M", " %I:%M:%S %p", " %I:%M %p"),
)
# Any other year comes from reading the parts in the wrong order.
_YEARS = 1700, 2260


class AmbiguousDates(Exception):
    """Day and month can be read in either order, with different results."""


def microseconds(cells: pl.Series) -> pl.Series:
    """Since 1970. Null where a cell is not written like the first."""
    first: str = cells[0] or ""
    if first.removesuffix(".0").isdecimal() and not (
        len(first) == 8 and _parse(cells.head(1), "%Y%m%d").count()
    ):
        return _from_epoch(cells)
    readings = []
    # Spreadsheets drop the clock at midnight, so the rows of one file can differ in it.
    samples = pl.concat([cells.head(2), cells.tail(1)])
    for date in _DATES:
        forms = [date + clock for clock in _CLOCKS if _parse(samples, date + clock).count()]
        if forms:
            readings.append(pl.select(pl.coalesce(_parse(cells, f) for f in forms)).to_series())
        if readings and date.startswith("%Y"):
            break
    if not readings:
        return pl.Series([None] * len(cells), dtype=pl.Int64)
    best = max(readings, key=pl.Series.count)
    if any(other.count() == len(cells) and not other.equals(best) for other in readings):
        raise AmbiguousDates
    return best


def _parse(cells: pl.Series, form: str) -> pl.Series:
    times = cells.str.to_datetime(form, time_unit="us", strict=False)
    return times.dt.epoch("us").set(~times.dt.year().is_between(*_YEARS), None)


def _from_epoch(cells: pl.Series) -> pl.Series:
    # Each row by its own size, because Binance went from milliseconds to microseconds in 2025.
    count = pl.lit(cells.str.strip_suffix(".0").cast(pl.Int64, strict=False))
    scaled = (
        pl.when(count < 10**11)
        .then(count * 10**6)
        .when(count < 10**14)
        .then(count * 10**3)
        .when(count < 10**17)
        .then(count)
        .otherwise(count // 10**3)
    )
    return pl.select(scaled).to_series()
