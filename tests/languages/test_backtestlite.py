import struct

import pytest

from kit import DiagnosticError, fnv1a64
from kit.machine import FUEL_SLICE
from languages.backtestlite import Costs, backtest, verify
from languages.backtestlite.synthetic import synthetic_fields
from languages.stratlite import Candle, Series, Session, compile_strategy

FLIP = "if position() == 1 { signal short; } else { signal long; }"


def bars(*prices):
    return Series.of(Candle(o, max(o, c), min(o, c), c, 1) for o, c in prices)


def test_accounts_worked_by_hand():
    series = bars((100, 101), (102, 110), (120, 118), (125, 121))
    report = backtest(compile_strategy(FLIP), series, Costs(fee=2, slippage=1))
    # Long 103 to 119, short 119 to 126, long 126 to 120. Each round trip pays 4.
    marks = [0, 5, 11, -9]
    assert report.equity.tolist() == marks
    assert report.record() == {
        "bars_seen": 4,
        "bars_evaluated": 4,
        "trades": 3,
        "wins": 1,
        "net_pnl_ticks": -9,
        "gross_profit_ticks": 12,
        "gross_loss_ticks": 21,
        "max_drawdown_ticks": 20,
        "bars_in_market": 3,
        "max_fuel_per_bar": 5,
        "equity_hash": f"0x{fnv1a64(struct.pack('<4q', *marks)):016x}",
    }


@pytest.mark.parametrize(
    ("source", "count", "rejection"),
    [
        ("signal up;", 20, "compile"),
        ("let x = 1 / position();", 20, "run"),
        ("signal long;", 20, "gate"),
        (FLIP, 15, "gate"),
        (FLIP, 16, None),
    ],
)
def test_verify_rejects_in_three_ways(source, count, rejection):
    verdict = verify(source, bars(*[(5, 6)] * count), Costs())
    assert (verdict.rejection, verdict.passed) == (rejection, rejection is None)
    assert bool(verdict.reason) != verdict.passed


@pytest.mark.parametrize(
    ("source", "series", "costs", "code"),
    [
        ("lookback 9;", bars((0, 1)), Costs(fee=-1), "E0304"),
        ("lookback 9;", bars((0, 1)), Costs(), "E0301"),
        ("lookback 1;", bars((1, 1)), Costs(), "E0303"),
        ("", Series.of([]), Costs(), "E0303"),
        (FLIP, bars(*[(1, 1)] * 600), Costs(fee=2**53), "E0302"),
    ],
)
def test_unusable_inputs(source, series, costs, code):
    with pytest.raises(DiagnosticError, match=code):
        backtest(compile_strategy(source), series, costs)


def test_a_bar_that_outlasts_a_slice_of_fuel_trades_only_once():
    series, costs = Series(synthetic_fields(5, 0)), Costs(3, 1)
    slow = compile_strategy(f"{FLIP} repeat {FUEL_SLICE * 2} {{}}")
    report = backtest(slow, series, costs, fuel=FUEL_SLICE * 2 + 7)
    assert report.equity_hash == backtest(compile_strategy(FLIP), series, costs).equity_hash
    assert report.max_fuel_per_bar == FUEL_SLICE * 2 + 7


def test_more_indicators_than_columns_give_the_same_decisions():
    terms = [f"{name}({n})" for n in range(1, 70) for name in ("sma", "ema", "rsi", "lowest")]
    body = "".join(f"total = total + {term};" for term in terms)
    decide = "if total % 2 == 0 { signal long; } else { signal short; }"
    series = Series(synthetic_fields(120, 0))
    for order in (body, "let first = highest(9);" + body):
        strategy = compile_strategy(f"lookback 70; let total = 0; {order} {decide}")
        session = Session(strategy)
        live = [session.step(candle).target for candle in series]
        assert backtest(strategy, series).positions[1:].tolist() == live[:-1]


def test_typical_costs_never_round_to_nothing():
    assert Costs.of_protocol(bars(*[(5, 5)] * 10)) == Costs(1, 1)
    assert Costs.of_protocol(bars(*[(2**53, 2**53)] * 5000)).fee == 2**53 * 5 // 10_000
