"""Rates, with how far to trust them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_Z_95 = 1.959964


class Rate(NamedTuple):
    rate: float
    # The 95% Wilson interval.
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.rate:.1%} ({self.low:.1%} to {self.high:.1%})"


def rate_of(successes: float, trials: int) -> Rate:
    if not trials:
        return Rate(0.0, 0.0, 1.0)
    rate, pull = successes / trials, _Z_95**2 / trials
    centre = (rate + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return Rate(rate, max(0.0, min(rate, centre - reach)), min(1.0, max(rate, centre + reach)))


def pass_at(k: int, tasks: Sequence[tuple[int, int]]) -> Rate:
    """Unbiased, from each task's samples and how many were right. A task with none counts as 0.

    The interval takes tasks as the trials, since the samples of one task are not independent.
    """
    chances = (1 - math.comb(n - right, k) / math.comb(n, k) for n, right in tasks if n)
    return rate_of(math.fsum(chances), len(tasks))
