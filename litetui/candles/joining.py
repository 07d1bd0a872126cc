"""Puts the candles of one or more files in time order, and points out where they do not join."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from languages.backtestlite.market import DAY
from languages.stratlite.builtins import CLOSE, OPEN
from litetui.errors import UserError

Integers = NDArray[np.int64]
# Names a row, given its index among all the rows as they were read.
Place = Callable[[int], str]

# At a join, a larger step in price suggests another asset.
_SUSPECT_PRICE_RATIO = 1.25
_MOST_JOINS_NAMED = 10
_FEWEST_NIGHTS = 3


@dataclass
class Joined:
    fields: Integers
    times: Integers
    # For each candle, the row that it came from.
    origins: Integers


def in_order(fields: Integers, times: Integers, place: Place) -> tuple[Joined, list[str]]:
    origins = np.arange(len(times))
    if (times[1:] > times[:-1]).all():
        return Joined(fields, times, origins), []
    order = np.argsort(times, kind="stable")
    repeats = np.flatnonzero(np.diff(times[order]) == 0)
    earlier, later = order[repeats], order[repeats + 1]
    for index in np.flatnonzero((fields[:, earlier] != fields[:, later]).any(0))[:1]:
        when = np.datetime_as_string(np.datetime64(times.item(earlier[index]), "us"), "auto")
        places = f"{place(earlier[index])} and {place(later[index])}"
        raise UserError(f"{places} are both at {when}, and disagree")
    kept, notices = np.delete(order, repeats + 1), []
    if len(repeats):
        first = place(later.min())
        notices.append(f"{len(repeats):,} repeated candle(s) were read once; the first is {first}")
    return Joined(fields[:, kept], times[kept], kept), notices


def suspect_places(joined: Joined, file_starts: Integers, place: Place) -> list[str]:
    """Gaps in time anywhere, and jumps in price where one file meets the next."""
    notices, gaps, times = [], _gaps(joined.times), joined.times

    def missing(bar: int) -> str:
        ends = (
            np.datetime_as_string(np.datetime64(times.item(b), "us"), "auto")
            for b in (bar - 1, bar)
        )
        return f"{place(joined.origins[bar])}: a gap in time, from {' to '.join(ends)}"

    if len(file_starts) > 1:
        files = np.searchsorted(file_starts, joined.origins, side="right")
        joins = np.flatnonzero(np.diff(files)) + 1
        closes, opens = joined.fields[CLOSE, joins - 1], joined.fields[OPEN, joins]
        is_jump = np.maximum(closes, opens) > np.minimum(closes, opens) * _SUSPECT_PRICE_RATIO
        for bar in joins[is_jump][:_MOST_JOINS_NAMED]:
            notices.append(
                f"{place(joined.origins[bar])}: the price jumps at this join; is it one asset?"
            )
        named = np.intersect1d(joins, gaps)[:_MOST_JOINS_NAMED]
        notices += map(missing, named)
        gaps = np.setdiff1d(gaps, named)
    if len(gaps):
        longest = gaps[(times[gaps] - times[gaps - 1]).argmax()]
        notices.append(missing(longest) + f" (the longest of {len(gaps):,})" * (len(gaps) > 1))
    return notices


def _gaps(times: Integers) -> Integers:
    """The bars that follow a gap. A market's nights and weekends are none."""
    steps = np.diff(times)
    if not len(steps):
        return steps
    bars = np.flatnonzero(steps > 1.5 * np.median(steps[:: 1 + len(steps) // 1001])) + 1
    if not len(bars):
        return bars
    before, after = ((times[bars - back] // DAY).astype("datetime64[D]") for back in (1, 0))
    # 1970 began on a Thursday.
    trades_on_saturdays = (times // DAY % 7 == 2).any()
    weekdays_between = np.busday_count(np.minimum(before + 1, after), after)
    is_weekend = (after - before > 1) & (weekdays_between == 0) & ~trades_on_saturdays
    _, kinds, counts = np.unique(steps[bars - 1], return_inverse=True, return_counts=True)
    days = (times[-1] - times[0]) // DAY
    is_night = (steps[bars - 1] < DAY) & (counts[kinds] >= max(_FEWEST_NIGHTS, days // 4))
    gaps: Integers = bars[~(is_weekend | is_night)]
    return gaps
