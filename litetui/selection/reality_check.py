"""White's reality check: could the best of this many strategies have done as well by luck?

Each strategy's profit is summed over blocks of bars, which keeps what neighbouring bars share.
The blocks are redrawn, the same ones for every strategy, after each strategy's mean is taken
away. The best total of each redraw is then what luck alone would have given the winner.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.05
RESAMPLES = 2000
_MOST_BLOCKS = 256
_STRATEGIES_AT_ONCE = 2048


def block_count(bars: int) -> int:
    """Blocks as long as the cube root of the bars, which is the usual rate, or longer."""
    return min(_MOST_BLOCKS, int(bars ** (2 / 3)))


def block_profits(equity: NDArray[np.int64]) -> NDArray[np.float64]:
    blocks = block_count(len(equity))
    ends = len(equity) * np.arange(1, blocks + 1) // blocks - 1
    return np.diff(equity[ends].astype(np.float64), prepend=0.0)


def p_value(best_profit: int, tried: Sequence[NDArray[np.float64]], seed: int) -> float:
    """The chance of a best profit this high, if no strategy had any edge."""
    blocks = len(tried[0])
    draws = np.random.default_rng(seed).multinomial(blocks, [1 / blocks] * blocks, RESAMPLES)
    # Taking one from each count takes away each strategy's mean. The scale undoes the bias that
    # resampling gives a variance.
    weights = (draws - 1) * np.sqrt(blocks / (blocks - 1))
    luckiest = np.full(RESAMPLES, -np.inf)
    for start in range(0, len(tried), _STRATEGIES_AT_ONCE):
        profits = np.array(tried[start : start + _STRATEGIES_AT_ONCE])
        luckiest = np.maximum(luckiest, (weights @ profits.T).max(1))
    return (1 + int((luckiest >= best_profit).sum())) / (1 + RESAMPLES)
