from random import Random

import pytest

from kit import DiagnosticError
from languages.backtestlite import Costs, backtest
from languages.backtestlite.synthetic import synthetic_fields
from languages.stratlite import Candle, Holding, Series, Session, check, compile_strategy
from languages.stratlite.builtins import INDICATORS, Indicator
from litetui.places import examples

TOP = 2**53
STRATEGIES = [path.read_text() for path in examples("stratlite")] + [
    "lookback 9; var n = 0; n = (n + volume(n)) % 10;"
    "if ema(3) > close(n) { signal short; } else if lowest(9) < entry_price() { signal long; }"
]


def flat(price):
    return Candle(price, price, price, price, 1)


def by_definition(name, n, candles):
    closes = [candle.close for candle in candles[-n - 1 :]]
    if name == "sma":
        return sum(closes[1:]) // n
    if name == "ema":
        average = closes[1]
        for close in closes[2:]:
            average = (2 * close + (n - 1) * average) // (n + 1)
        return average
    if name == "rsi":
        changes = [closes[i + 1] - closes[i] for i in range(n)]
        moved = sum(map(abs, changes))
        return 10000 * sum(c for c in changes if c > 0) // moved if moved else 5000
    recent = candles[-n:]
    return max(c.high for c in recent) if name == "highest" else min(c.low for c in recent)


PRICES = {
    "near the top": lambda random: TOP - random.randrange(1000),
    "end to end": lambda random: random.choice([1, TOP]),
    "anywhere": lambda random: random.randint(1, TOP),
    "just within doubles": lambda random: random.choice(
        [random.randint(1, 2**49 - 1), 2**49 - 1, 1]
    ),
    "around 32 bits": lambda random: 2**32 + random.randint(-2, 2),
    "tiny": lambda random: random.randint(1, 3),
    "still": lambda random: TOP,
}


@pytest.mark.parametrize("prices", PRICES)
@pytest.mark.parametrize(("window", "bars"), [(1, 30), (2, 600), (7, 1200), (4096, 12)])
def test_indicators_are_exact_in_columns_and_in_sessions(prices, window, bars):
    random = Random(window)
    candles = [flat(PRICES[prices](random)) for _ in range(window + bars)]
    declarations = "".join(f"var {name}_ = 0;" for name in INDICATORS)
    body = "".join(f"{name}_ = {name}({window});" for name in INDICATORS)
    session = Session(compile_strategy(f"lookback {window}; {declarations} {body}"))
    series, wanted = Series.of(candles), [Indicator(k, window) for k in range(len(INDICATORS))]
    with series.columns(wanted, len(series)) as rows:
        for bar, candle in enumerate(candles):
            if session.step(candle).evaluated:
                expected = [by_definition(name, window, candles[: bar + 1]) for name in INDICATORS]
                assert [*session.variables.values()] == expected
                assert [series.rows[rows[each], bar] for each in wanted] == expected
    assert session.bars_seen == window + bars


def test_a_long_column_is_seamless():
    series = Series(synthetic_fields(17_000, 3))
    candles, wanted = [*series], [Indicator(kind, 5) for kind in range(len(INDICATORS))]
    with series.columns(wanted, len(series)) as rows:
        for name, indicator in zip(INDICATORS, wanted, strict=True):
            expected = [
                by_definition(name, 5, candles[bar - 5 : bar + 1]) for bar in range(5, 17_000)
            ]
            assert series.rows[rows[indicator], 5:].tolist() == expected


@pytest.mark.parametrize("source", STRATEGIES)
def test_changing_later_bars_never_changes_an_earlier_decision(source):
    strategy, fields = compile_strategy(source), synthetic_fields(900, 1)
    original = backtest(strategy, Series(fields)).positions
    assert original.any()
    for cut in range(150, 900, 37):
        changed = fields.copy()
        changed[:, cut:] = synthetic_fields(900 - cut, cut)
        # The position at `cut` was decided on the bar before it.
        assert (
            backtest(strategy, Series(changed)).positions[: cut + 1] == original[: cut + 1]
        ).all()


@pytest.mark.parametrize("source", STRATEGIES)
def test_a_live_session_decides_as_the_backtest_does(source):
    strategy, series = compile_strategy(source), Series(synthetic_fields(900, 2))
    session = Session(strategy, slippage=Costs(5, 40).slippage_at)
    steps = [session.step(candle) for candle in series]
    report = backtest(strategy, series, Costs(5, 40))
    assert [step.target for step in steps[:-1]] == report.positions[1:].tolist()
    assert max(step.fuel_used for step in steps) == report.max_fuel_per_bar


def test_a_bar_that_faults_changes_nothing():
    source = """var n = 0; var k = 0; n = n + 1; k = close(0) == 5; signal long;
        if k { signal short; n = 1 / 0; } k = 0;"""
    session = Session(compile_strategy(source))
    session.step(flat(4))
    faulted = session.step(flat(5))
    assert (faulted.error.code, faulted.target) == ("E0203", 1)
    assert session.variables == {"n": 1, "k": 0}
    assert session.variables["k"] is not False
    assert session.step(flat(6)).error is None
    assert session.variables["n"] == 2


def test_a_session_takes_real_fills_and_refuses_impossible_candles():
    session = Session(compile_strategy("var seen = 0; seen = position() * entry_price();"))
    session.step(flat(10), Holding(-1, 12))
    assert session.variables == {"seen": -12}
    for candle in (Candle(5, 4, 6, 5), flat(2**70), flat(1.5)):
        with pytest.raises(DiagnosticError, match="E0301"):
            session.step(candle)
    assert session.bars_seen == 1


@pytest.mark.parametrize(
    ("body", "fuel"), [("signal long;", 1), ("let x = close(1);", 3), ("let x = sma(3);", 5)]
)
def test_builtins_cost_what_the_card_says(body, fuel):
    strategy = compile_strategy(f"lookback 3; {body}")
    assert backtest(strategy, Series.of([flat(1)] * 4), fuel=fuel).max_fuel_per_bar == fuel


@pytest.mark.parametrize(
    ("source", "code", "place"),
    [
        ("let x = close;", "E0103", "close"),
        ("let x = magic(;", "E0103", "magic"),
        ("signal long; var x = 1;", "E0104", "var"),
        ("let sma = 1;", "E0105", "sma"),
        ("lookback 4097;", "E0106", "4097"),
        ("let x = sma(9, 9);", "E0107", "sma(9, 9)"),
        ("lookback 3; let x = sma(4);", "E0108", "4"),
        ("lookback 3; let x = close(4);", "E0207", "4"),
    ],
)
def test_check(source, code, place):
    finding = next(each for each in check(source) if each.severity == "error")
    assert (finding.code, source[slice(*finding.span)]) == (code, place)
