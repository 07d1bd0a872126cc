"""One strategy on the same bars: ours, vectorbt's and backtesting.py's. Needs the `bench` extra.

Each time is warm, and runs from candles in memory to the trades, the equity curve and its worst
drawdown, indicators included.
"""

import os
from functools import partial

os.environ["TQDM_DISABLE"] = "1"

import numpy as np
import pandas as pd
import vectorbt
from backtesting import Backtest, Strategy
from measuring import Row, median, seconds

from languages.backtestlite import Costs, backtest
from languages.backtestlite.synthetic import synthetic_fields
from languages.stratlite import Series
from languages.stratlite.grammar import parse
from languages.stratlite.strategy import compile_strategy

FAST, SLOW, FEE = 10, 30, 150
SOURCE = f"lookback {SLOW}; if sma({FAST}) > sma({SLOW}) {{ signal long; }} else {{ signal flat; }}"


def ours(series):
    compile_strategy.cache_clear()
    parse.cache_clear()
    log = backtest(compile_strategy(SOURCE), series, Costs(FEE), log_trades=True).log
    return log["entry_bar"], log["exit_bar"], log["profit"]


def of_vectorbt(frame):
    fast, slow = (vectorbt.MA.run(frame.Close, bars).ma.to_numpy() for bars in (FAST, SLOW))
    is_long = np.r_[np.zeros(SLOW + 1, bool), (fast > slow)[SLOW:-1]]
    portfolio = vectorbt.Portfolio.from_signals(
        frame.Close, is_long, ~is_long, size=1, price=frame.Open, fixed_fees=FEE, init_cash=1e15
    )
    portfolio.max_drawdown()
    trades = portfolio.trades.values
    return trades["entry_idx"], trades["exit_idx"], trades["pnl"]


class Crossover(Strategy):
    def init(self):
        closes = pd.Series(self.data.Close)
        self.fast, self.slow = (self.I(lambda n: closes.rolling(n).mean(), n) for n in (FAST, SLOW))

    def next(self):
        if self.fast[-1] <= self.slow[-1]:
            self.position.close()
        elif not self.position:
            self.buy(size=1)


def of_backtesting(frame):
    test = Backtest(frame, Crossover, cash=1e15, commission=(FEE, 0), finalize_trades=True)
    trades = test.run()["_trades"]
    return trades.EntryBar, trades.ExitBar, trades.PnL


def compared(bars):
    # On this grid our averages need no rounding, so theirs are the same.
    fields = synthetic_fields(bars, seed=7) * SLOW
    hours = pd.date_range("1990", periods=bars, freq="h")
    frame = pd.DataFrame(fields.T.astype(float), hours, ["Open", "High", "Low", "Close", "Volume"])
    # Each closes a last open trade in its own way.
    wanted = np.array(ours(Series(fields)))[:, :-1]
    time = median(lambda: seconds(partial(ours, Series(fields))), 7)
    yield Row(f"an SMA crossover on {bars:,} bars", time * 1e9 / bars, "ns a bar")
    for name, rival in (("vectorbt", of_vectorbt), ("backtesting.py", of_backtesting)):
        assert np.array_equal(np.array(rival(frame))[:, :-1], wanted), f"{name}'s trades differ"
        theirs = median(lambda rival=rival: seconds(lambda: rival(frame)))
        label = f"  against {name}; {wanted.shape[1]:,} trades agree"
        yield Row(label, theirs / time, "times", None, 10)


def rows():
    yield from compared(5_000)
    yield from compared(500_000)
