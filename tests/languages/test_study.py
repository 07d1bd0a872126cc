import math
import statistics
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

import languages
from languages.backtestlite import Costs, Market, backtest
from languages.backtestlite.market import DAY
from languages.backtestlite.synthetic import synthetic_fields
from languages.record import Conditions
from languages.stratlite import Candle, Series, compile_strategy

CROSS = "lookback 20; if ema(5) > sma(20) { signal long; } else { signal short; }"
MARKET = Market("m", Series(synthetic_fields(700, 4)), Costs.usual(), times=np.arange(700) * DAY)


def studied(source, market=MARKET):
    return languages.find("stratlite").run(source, Conditions(market=market, detailed=True))


@pytest.mark.parametrize("scale", [Fraction(1, 20_000), 1, 2**34])
def test_each_fill_pays_its_own_rates_rounded_against_the_trader(scale):
    fields = [[int(value * scale) + 1 for value in row] for row in MARKET.series.fields.tolist()]
    market = replace(MARKET, series=Series(fields))
    report = studied(CROSS, market).report
    for trade in report.log[:-1].tolist():
        side, entered, left, entry_price, exit_price, fees, _, profit = trade
        prices = fields[0][entered], fields[0][left]
        slips = [math.ceil(Fraction(price, 10_000)) for price in prices]
        assert (entry_price, exit_price) == (
            prices[0] + side * slips[0],
            prices[1] - side * slips[1],
        )
        assert fees == sum(math.ceil(Fraction(5 * p, 10_000)) for p in (entry_price, exit_price))
        assert profit == side * (exit_price - entry_price) - fees
    assert (len(report.log), sum(report.log["profit"].tolist())) == (
        report.trades,
        report.net_pnl_ticks,
    )


def test_a_window_is_a_series_of_its_own():
    strategy, series = compile_strategy(CROSS), Series(MARKET.series.fields)
    for window in (range(100, 300), range(250, 700), range(40)):
        alone = Series(series.fields[:, window.start : window.stop])
        assert backtest(strategy, series, MARKET.costs, window=window) == backtest(
            strategy, alone, MARKET.costs
        )


def test_the_ratios_follow_their_definitions():
    outcome = studied(CROSS)
    capital, figures = MARKET.series[20].close, outcome.record
    returns = [
        (after - before) / capital
        for before, after in pairwise(outcome.report.equity[20:].tolist())
    ]
    mean, yearly = statistics.mean(returns), math.sqrt(365.25)
    downside = math.sqrt(statistics.mean(min(each, 0) ** 2 for each in returns))
    assert figures["sharpe"] == pytest.approx(mean / statistics.stdev(returns) * yearly)
    assert figures["sortino"] == pytest.approx(mean / downside * yearly)
    assert figures["total_return"] == pytest.approx(sum(returns))
    hourly = studied(CROSS, replace(MARKET, times=MARKET.times // 24)).record
    assert hourly["sharpe"] == pytest.approx(figures["sharpe"] * math.sqrt(24))
    assert studied(CROSS, replace(MARKET, times=None)).record["sharpe"] is None


@pytest.mark.parametrize(("last", "length", "recovered"), [(21, 4, True), (19, 4, False)])
def test_a_drawdown_lasts_from_its_peak_until_that_is_regained(last, length, recovered):
    series = Series.of(Candle(*[price] * 4) for price in (10, 10, 9, 20, 15, 12, 18, last))
    figures = studied("signal long;", Market("m", series, Costs())).record
    keys = "max_drawdown", "drawdown_bars", "drawdown_recovered", "buy_and_hold_ticks"
    assert [figures[key] for key in keys] == [0.8, length, recovered, last - 10]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("signal flat;", "no `signal long;`"),
        ("signal long; signal flat;", "a later one"),
        ("if close(0) > 0 { if rsi(14) < 0 { signal long; } }", "`rsi(14) < 0` never held"),
        ("if close(0) > open(0) && close(0) < open(0) { signal long; }", "together with"),
        ("if close(0) > 0 { signal flat; } else { signal long; }", "`close(0) > 0` held whenever"),
        ("repeat position() { signal long; }", "`position()` was always 0"),
    ],
)
def test_a_strategy_that_never_trades_is_told_why(body, reason):
    (warning,) = studied(f"lookback 14; {body}").warnings
    assert reason in warning.message
