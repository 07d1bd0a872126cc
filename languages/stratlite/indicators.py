"""The indicators, in exact integers, for prices up to 2^53 and windows up to 4,096.

Each fills `out` for consecutive bars from `first`, reading no later bar. `first` is at least the
window. A column of a series and one value in a live session come from the same code.
"""

import numpy as np

from kit.evaluator import Integers
from kit.native import hot_loop, kernel
from languages.stratlite.builtins import CLOSE, EMA, HIGH, HIGHEST, LOW, RSI, SMA

# Below this, `floor((x + 0.5) * (1 / d))` in doubles is exactly `x // d`: the quotient is at
# least 0.5 / d from an integer, and the two roundings move it by less than that.
_EXACT_IN_DOUBLES = 1 << 50
_EMA_LANES = 512
# Sums that may pass 64 bits are kept as two halves of this many bits.
_HALF = 32
_LOW_HALF = (1 << _HALF) - 1


@kernel
def fill_indicator(kind: int, window: int, rows: Integers, first: int, out: Integers) -> None:
    row = CLOSE if kind in (SMA, EMA, RSI) else HIGH if kind == HIGHEST else LOW
    # From here on, `out[i]` belongs to `prices[window + i]`.
    prices = rows[row, first - window : first + len(out)]
    if kind == SMA:
        _sma(prices, window, out)
    elif kind == EMA:
        _ema(prices, window, out)
    elif kind == RSI:
        _rsi(prices, window, out)
    else:
        _extreme(prices, window, 1 if kind == HIGHEST else -1, out)


@hot_loop
def _sma(closes: Integers, window: int, out: Integers) -> None:
    upper = lower = 0
    for close in closes[:window]:
        upper += close >> _HALF
        lower += close & _LOW_HALF
    reciprocal, later = 1.0 / window, closes[window:]
    for i in range(len(out)):
        entering, leaving = later[i], closes[i]
        upper += (entering >> _HALF) - (leaving >> _HALF)
        lower += (entering & _LOW_HALF) - (leaving & _LOW_HALF)
        if upper == 0:
            out[i] = int((lower + 0.5) * reciprocal)
        else:
            out[i] = ((upper // window) << _HALF) + (((upper % window) << _HALF) + lower) // window


@kernel
def _ema(closes: Integers, window: int, out: Integers) -> None:
    # (2 * close + (n - 1) * e) / (n + 1) is e + 2 * (close - e) // (n + 1), which cannot overflow.
    # Not `closes.max()`, for which numba would import much of itself, and scipy, at every start.
    if 2 * max(closes) >= _EXACT_IN_DOUBLES or len(out) == 1:
        for i in range(len(out)):
            average = closes[i + 1]
            for close in closes[i + 2 : i + 1 + window]:
                average += 2 * (close - average) // (window + 1)
            out[i] = average
        return
    # Each bar starts afresh, so neighbouring bars can advance together in vector lanes.
    doubles = closes.astype(np.float64)
    reciprocal = 2.0 / (window + 1)
    for start in range(0, len(out), _EMA_LANES):
        lanes = min(_EMA_LANES, len(out) - start)
        averages = doubles[start + 1 : start + 1 + lanes].copy()
        for step in range(2, window + 1):
            later = doubles[start + step : start + step + lanes]
            for i in range(lanes):
                averages[i] += np.floor((later[i] - averages[i] + 0.25) * reciprocal)
        for i in range(lanes):
            out[start + i] = int(averages[i])


@hot_loop
def _rsi(closes: Integers, window: int, out: Integers) -> None:
    # Only the total movement is summed: gains are half of it plus half of the net change.
    upper = lower = 0
    for i in range(1, window):
        move = abs(closes[i] - closes[i - 1])
        upper += move >> _HALF
        lower += move & _LOW_HALF
    for i in range(len(out)):
        move = abs(closes[window + i] - closes[window + i - 1])
        upper += move >> _HALF
        lower += move & _LOW_HALF
        net = closes[window + i] - closes[i]
        out[i] = 5000 + _scaled_ratio(net, upper, lower) if upper or lower else 5000
        move = abs(closes[i + 1] - closes[i])
        upper -= move >> _HALF
        lower -= move & _LOW_HALF


@hot_loop
def _scaled_ratio(net: int, upper: int, lower: int) -> int:
    """`5000 * net // (upper * 2^32 + lower)`, where either product may pass 64 bits."""
    ratio = int(np.floor(5000.0 * net / (upper * 2.0**_HALF + lower)))
    if upper == 0 and lower < 1 << 39:
        # Both operands were exact, and no such quotient rounds up to an integer.
        return ratio
    # The estimate is off by one at most. Step down from above it, to a remainder of 0 or more.
    ratio += 1
    while True:
        low = 5000 * (net & _LOW_HALF) - ratio * lower
        if 5000 * (net >> _HALF) - ratio * upper + (low >> _HALF) >= 0:
            return ratio
        ratio -= 1


@hot_loop
def _extreme(prices: Integers, window: int, sign: int, out: Integers) -> None:
    # Each window spans at most two blocks: a suffix of one and a prefix of the next (van Herk).
    for start in range(0, len(out), window):
        count = min(window, len(out) - start)
        best = sign * prices[start + window]
        for i in range(window - 1, -1, -1):
            best = max(best, sign * prices[start + 1 + i])
            if i < count:
                out[start + i] = best
        best = sign * prices[start + window]
        for i in range(count):
            best = max(best, sign * prices[start + window + i])
            out[start + i] = sign * max(out[start + i], best)
