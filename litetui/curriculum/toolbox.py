"""The names that a family's Python can use, to word a value or to work out an answer."""

import itertools
import math
from collections.abc import Callable
from functools import reduce
from typing import Any

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def word(number: int) -> str:
    """From 0 to 99 in words, and otherwise in digits."""
    if not 0 <= number < 100:
        return str(number)
    if number < 20:
        return _SMALL.split()[number]
    return _TENS.split()[number // 10 - 2] + (f"-{word(number % 10)}" if number % 10 else "")


def nth(number: int) -> str:
    is_teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def span(first: int, last: int, step: int = 1) -> range:
    """A range that includes `last`."""
    return range(first, last + (1 if step > 0 else -1), step)


def digits(number: int, base: int = 10) -> list[int]:
    """The most significant first."""
    return [*digits(number // base, base), number % base] if number >= base else [number]


def divisors(number: int) -> list[int]:
    return [each for each in span(1, number) if number % each == 0]


def is_prime(number: int) -> bool:
    return number > 1 and all(number % each for each in span(2, math.isqrt(number)))


def iterate(step: Callable[[Any], Any], start: Any, times: int) -> list[Any]:
    """`start`, then the result of each of `times` steps."""
    return [*itertools.accumulate(range(times), lambda value, _: step(value), initial=start)]


TOOLBOX: dict[str, Any] = {
    each.__name__: each
    for each in (
        *(word, nth, span, digits, divisors, is_prime, iterate, reduce),
        *(math.comb, math.factorial, math.gcd, math.isqrt, math.lcm, math.perm, math.prod),
        *(itertools.accumulate, itertools.combinations, itertools.pairwise, itertools.product),
    )
}
