"""Seeded, invented candles, with trends, ranges and crashes."""

from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class _Regime(NamedTuple):
    bars: int
    # Both of the logarithm of the price, for each bar.
    drift: float
    volatility: float
    # How strongly the price is drawn back to where the regime began.
    pull: float = 0.0


_RISE, _FALL = _Regime(900, 0.00045, 0.004), _Regime(700, -0.0003, 0.0045)
_RANGE, _CRASH = _Regime(800, 0.0, 0.0035, 0.01), _Regime(40, -0.007, 0.014)
_SEASONS = (_RANGE, _RISE, _CRASH, _RANGE, _RISE, _FALL)
_CENTS_AT_START = 200_000


def synthetic_fields(bars: int, seed: int) -> NDArray[np.int64]:
    """Rows of open, high, low and close in cents, and volume."""
    # RandomState, because numpy promises never to change its stream.
    random = np.random.RandomState(seed)
    levels, volatilities = [0.0], list[float]()
    seasons = cycle(_SEASONS)
    while len(volatilities) < bars:
        regime, anchor = next(seasons), levels[-1]
        length = int(regime.bars * random.uniform(0.6, 1.4))
        # Leaning against the distance from the start keeps a long series at a usual price.
        drift = regime.drift - 0.00005 * anchor
        for shock in (random.standard_t(5, length) * regime.volatility).tolist():
            levels.append(levels[-1] + drift + shock + regime.pull * (anchor - levels[-1]))
        volatilities += [regime.volatility] * length

    prices, spread = _CENTS_AT_START * np.exp(levels[: bars + 1]), np.array(volatilities[:bars])
    opens, closes = prices[:-1], prices[1:]
    above, below = np.exp(np.abs(random.standard_normal((2, bars))) * spread * 0.6)
    highs, lows = np.maximum(opens, closes) * above, np.minimum(opens, closes) / below
    volumes = (300 + 60_000 * np.log(highs / lows)) * random.lognormal(0, 0.4, bars)
    fields: NDArray[np.int64] = np.rint([opens, highs, lows, closes, volumes]).astype(np.int64)
    return fields
