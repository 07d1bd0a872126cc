"""The bundled sample. `python -m litetui.candles.sample` prints it as CSV."""

from functools import cache

import numpy as np

from languages.backtestlite import Costs, Market
from languages.backtestlite.market import MINUTE
from languages.backtestlite.synthetic import synthetic_fields
from languages.stratlite import Series

SAMPLE_NAME = "bundled sample (synthetic, not market data)"
SAMPLE_BARS, SAMPLE_SEED = 365 * 24, 2030
_START = int(np.datetime64("2030-01-01", "us").astype(np.int64))


def synthetic_market(bars: int, seed: int) -> Market:
    series, times = Series(synthetic_fields(bars, seed)), _START + np.arange(bars) * 60 * MINUTE
    return Market(SAMPLE_NAME, series, Costs.usual(), synthetic=True, times=times)


@cache
def sample_market() -> Market:
    return synthetic_market(SAMPLE_BARS, SAMPLE_SEED)


if __name__ == "__main__":
    from litetui.candles.export import candles_csv

    print(f"Synthetic hourly candles from seed {SAMPLE_SEED}. Not market data.")
    print(*candles_csv(sample_market()), sep="", end="")
