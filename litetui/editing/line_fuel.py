"""A fuel profile, by line."""

from collections import Counter
from collections.abc import Iterable

from kit import SourceMap, Usage


def fuel_by_line(profile: Iterable[Usage], source: SourceMap) -> dict[int, int]:
    """From line 0. A line with code that never ran has 0, and one with no code is absent."""
    totals: Counter[int] = Counter()
    for (start, _), _, fuel in profile:
        totals[source.line_of(start) - 1] += fuel
    return totals


def compact(amount: int) -> str:
    """In at most four characters."""
    value = float(amount)
    for suffix in ("", *"kMGTPE"):
        if value < 999.5:
            return f"{value:.1f}{suffix}" if suffix and value < 9.95 else f"{value:.0f}{suffix}"
        value /= 1000
    return "huge"
