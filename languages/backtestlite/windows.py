"""Which bars a strategy is chosen on, and which it is then tested on."""

from collections.abc import Sized
from itertools import pairwise


def train_bars(series: Sized) -> range:
    return range(len(series) * 6 // 10)


def held_out_bars(series: Sized) -> range:
    return range(train_bars(series).stop, len(series))


def with_warm_up(bars: range, lookback: int) -> range:
    return range(max(0, bars.start - lookback), bars.stop)


def walk_forward(series: Sized, folds: int) -> list[tuple[range, range]]:
    """The bars to choose on and to test on, for each fold. Each chooses on all that came before."""
    cuts = [len(series) * part // (folds + 1) for part in range(1, folds + 2)]
    return [(range(start), range(start, stop)) for start, stop in pairwise(cuts)]
