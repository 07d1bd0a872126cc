"""Chooses how many decimals a tick and a unit of volume have, and counts numbers in them."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from languages.stratlite.builtins import MAX_TICKS

Floats = NDArray[np.float64]

CENTS, MOST_DECIMALS = 2, 18
# Up to 15 digits survive the trip through a float, so counting them back is exact.
_EXACT_BELOW = 1e15
_DIGITS_OF_A_COMPUTED_PRICE = 6
_FEWEST_NOISY_DECIMALS = 6
_MOST_VOLUME_DECIMALS = 8
# Small enough to stay in the processor's cache.
_BLOCK = 1 << 15


class Scale(NamedTuple):
    decimals: int
    # What was done to the numbers to fit it, if anything.
    notice: str | None = None


def price_scale(columns: Sequence[Floats], given: int | None) -> Scale:
    """Cents, unless the data is finer. Zeros that pad a number, and a float's noise, are not."""
    largest = max(float(np.abs(column).max()) for column in columns)
    finer = [d for d in range(CENTS + 1, MOST_DECIMALS + 1) if largest * 10**d < _EXACT_BELOW]
    if given is not None:
        is_rounded = _fewest(columns, [given], _is_exact) is None
        return Scale(given, f"prices were rounded to {given} decimals" if is_rounded else None)
    exact = CENTS if not finer else _fewest(columns, [CENTS, *finer], _is_exact)
    if exact is not None and exact < _FEWEST_NOISY_DECIMALS:
        return Scale(exact)
    # Finer than this, a 32-bit float has a match for anything.
    telling = [d for d in finer if 10.0**-d > 2 * np.spacing(np.float32(largest))]
    coarser = [d for d in (CENTS, *telling) if exact is None or d < exact - 1]
    printed = 0.0 if exact is None else 0.51 * 10.0**-exact
    if (meant := _fewest(columns, coarser, lambda x, d: _is_noise(x, d, printed))) is not None:
        return Scale(meant, f"prices carry floating-point noise, and were read at {meant} decimals")
    if exact is not None:
        return Scale(exact)
    smallest = min(float(column[column > 0].min(initial=largest)) for column in columns)
    wanted = _DIGITS_OF_A_COMPUTED_PRICE - 1 - math.floor(math.log10(smallest))
    decimals = max(CENTS, min(wanted, finer[-1]))
    return Scale(decimals, f"prices have over 15 digits, and were rounded to {decimals} decimals")


def volume_scale(volumes: Sequence[Floats], given: int | None) -> Scale:
    """As fine as the data, while that stays exact and within 2^53."""
    largest = max(float(chunk.max()) for chunk in volumes)
    if given is not None:
        allowed = [given]
    elif largest > MAX_TICKS:
        allowed = [-math.ceil(math.log10(largest / _EXACT_BELOW))]
    else:
        finest = range(1, _MOST_VOLUME_DECIMALS + 1)
        allowed = [0, *(d for d in finest if largest * 10**d < MAX_TICKS / 4)]
    if (exact := _fewest(volumes, allowed, _is_nearly_exact)) is not None and exact >= 0:
        return Scale(exact)
    return Scale(allowed[-1], f"volumes were rounded to {allowed[-1]} decimals")


def count_in(chunks: Sequence[Floats], decimals: int, out: NDArray[np.int64]) -> None:
    """Rounds to the nearest unit. What is too large to count comes out above 2^53."""
    for block in _blocks(chunks):
        out[: len(block)] = np.rint(block * 10.0**decimals).clip(-1, 2.0 * MAX_TICKS)
        out = out[len(block) :]


def _fewest(
    columns: Sequence[Floats], choices: Sequence[int], fits: Callable[[Floats, int], bool]
) -> int | None:
    """The first choice that fits every value. What fits one choice also fits the later ones."""
    remaining = [*choices]
    for block in _blocks(columns):
        while remaining and not fits(block, remaining[0]):
            del remaining[0]
    return remaining[0] if remaining else None


def _blocks(columns: Sequence[Floats]) -> Iterator[Floats]:
    for column in columns:
        yield from (column[start : start + _BLOCK] for start in range(0, len(column), _BLOCK))


def _is_exact(values: Floats, decimals: int) -> bool:
    return bool((values.round(decimals) == values).all())


def _is_nearly_exact(values: Floats, decimals: int) -> bool:
    """Allows for the last bit, which adding floats loses."""
    return bool((np.abs(values.round(decimals) - values) <= np.abs(values) * 4e-16).all())


def _is_noise(values: Floats, decimals: int, printed: float) -> bool:
    """Whether each is a rounder number, as a 32-bit float or as the result of arithmetic."""
    meant, slack = values.round(decimals), np.abs(values) * 1e-15
    as_single = np.abs(meant.astype(np.float32) - values) <= printed + slack
    return bool((as_single | (np.abs(meant - values) <= slack)).all())
