"""Reads a column of times. A time with no zone is UTC."""

import re

from languages.backtestlite.market import DAY
from litetui.candles.frames import pl

_YEAR_FIRST = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d")
_WITH_MONTH_NAME = (
    *("%d %B %Y", "%B %d, %Y", "%B %d %Y", "%d-%B-%Y", "%d-%B-%y", "%d %B %y", "%d %B, %Y"),
    *("%A, %B %d, %Y", "%A, %d %B %Y", "%A %B %d %Y"),
)
_IN_ORDER = {
    order: [mark.join((*parts, year)) for mark in "/-." for year in ("%Y", "%y")]
    for order, parts in (("day-first", ("%d", "%m")), ("month-first", ("%m", "%d")))
}
# The plain ones first, which are ten times faster to read.
_CLOCKS = (
    *("", "T%H:%M:%SZ", " %H:%M:%S", " %H:%M:%S+00:00", "T%H:%M:%S", " %H:%M", "T%H:%M"),
    *("T%H:%M:%S%.f%#z", "T%H:%M:%S%.f", " %H:%M:%S%.f%#z", " %H:%M:%S%.f", "T%H:%M%#z"),
    *(" %I:%M:%S %p", " %I:%M %p", ", %I:%M:%S %p", ", %H:%M:%S", ", %H:%M"),
    *(" %H:%M:%S%.f UTC", " %H:%M:%S GMT", " %H:%M:%S%.f GMT%z", " %H:%M:%S%.f %z"),
    *(" %H%M%S", " %H%M", "%H%M%S", "%H%M"),
)
# Any other year comes from reading the parts in the wrong order.
_YEARS = 1000, 9999
_MOST_CLOCKS_IN_A_FILE = 4
_COUNT = re.compile(r"-?\d+(\.\d*)?([eE]\+?\d+)?")
_GROUPED_COUNT = re.compile(r"\d{1,3}([,.\s]\d{3}){3,}")
_COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d(\d{4}|\d{6})?")
# Spreadsheets count days from 1899-12-30. These are 1954 and 2119.
_SERIAL_DAYS, _SERIAL_OF_1970 = (20_000, 80_000), 25_569


class AmbiguousDates(Exception):
    """Day and month can be read in either order, with different results."""


def is_count(cell: str) -> bool:
    return bool(_COUNT.fullmatch(cell)) and not _COMPACT_DATE.fullmatch(cell)


def is_year_first(cell: str) -> bool:
    return bool(re.match(r"\d{4}[-/.]\d\d?[-/.]", cell))


def is_clock(cell: str) -> bool:
    return bool(re.fullmatch(r"\d\d?:\d\d\S*( ?[AaPp][Mm])?|[0-2]\d[0-5]\d[0-5]\d", cell))


def looks_like_time(cell: str) -> bool:
    return bool(re.match(r"\d{8}|\d+[-/.]\w+[-/.]\d+|.*[A-Za-z]{3}.* \d{4}\b", cell[:100]))


def microseconds(cells: pl.Series, date_order: str | None) -> pl.Series:
    """Since 1970. Null where a cell is not written like the first."""
    if cells.dtype == pl.Datetime:
        return cells.dt.epoch("us")
    first = cells.drop_nulls().first()
    if isinstance(first, str) and _GROUPED_COUNT.fullmatch(first):
        return microseconds(cells.str.replace_all(r"[,.\s]", ""), date_order)
    if not isinstance(first, str) or is_count(first):
        return _from_counts(cells.cast(pl.Float64, strict=False).fill_nan(None))
    readings = [
        reading for date in _dates(first, date_order) if (reading := _read(cells, date)).count()
    ]
    if not readings:
        return pl.Series([None] * len(cells), dtype=pl.Int64)
    best = max(readings, key=pl.Series.count)
    if any(other.count() == best.count() and not other.equals(best) for other in readings):
        raise AmbiguousDates
    return best


def _dates(first: str, order: str | None) -> list[str]:
    if year := re.match(r"\d{4}([-/.]?)", first):
        return [date for date in _YEAR_FIRST if date[2] == (year[1] or "%")]
    if not (numbers := re.match(r"\d\d?([-/.])\d", first)):
        return [*_WITH_MONTH_NAME]
    # Those who write dots put the day first.
    orders = [order] if order else ["day-first"] if numbers[1] == "." else [*_IN_ORDER]
    return [date for each in orders for date in _IN_ORDER[each] if numbers[1] in date]


def _read(cells: pl.Series, date: str) -> pl.Series:
    times = pl.Series([None], dtype=pl.Int64).new_from_index(0, len(cells))
    # Spreadsheets drop the clock at midnight, so the rows of one file can differ in it.
    for _ in range(_MOST_CLOCKS_IN_A_FILE):
        unread = cells.filter(times.is_null()).drop_nulls().head(3)
        forms = (date + clock for clock in _CLOCKS if len(unread))
        form = next((each for each in forms if _parse(unread, each).count()), None)
        if form is None:
            break
        times = times.fill_null(_parse(cells, form))
    return times


def _parse(cells: pl.Series, form: str) -> pl.Series:
    times = pl.lit(cells).str.to_datetime(form, time_unit="us", strict=False, cache=False)
    earliest, latest = ((year - 1970) * 365 * DAY for year in _YEARS)
    counts = pl.select(times.dt.epoch("us")).to_series()
    return counts.set(~counts.is_between(earliest, latest), None)


def _from_counts(counts: pl.Series) -> pl.Series:
    count = pl.lit(counts)
    if counts.is_between(*_SERIAL_DAYS).all():
        seconds = ((count - _SERIAL_OF_1970) * 86_400).round()
        return pl.select(seconds * 1e6).to_series().cast(pl.Int64)
    # Row by row where that is safe, since sources have changed their unit in the middle of a file.
    mantissa = count.abs() / 1000.0 ** (((count.abs().log10() - 8) // 3).clip(0))
    is_recent = pl.select(mantissa.is_between(5e8, 5e9).all()).item()
    size = count if is_recent else count.abs().max()
    per_unit = pl.when(size < 1e11).then(1e6).when(size < 1e14).then(1e3)
    per_unit = per_unit.when(size < 1e17).then(1.0).otherwise(1e-3)  # type: ignore[assignment]
    return pl.select((count * per_unit).round()).to_series().cast(pl.Int64, strict=False)
