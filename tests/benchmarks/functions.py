"""The Python API, warm, on a usual input and on ten times as much."""

from itertools import count

from editor import app_of, program_of
from measuring import Row, drawn, median, seconds

from languages import applite, prooflite
from languages.backtestlite import Costs, verify
from languages.backtestlite.synthetic import synthetic_fields
from languages.prooflite.targets import build_evm, build_wasm
from languages.stratlite import Series, Session, compile_strategy
from litetui.rewards import prooflite_task

STRATEGY = "lookback 60; if sma(10) > sma(60) { signal long; } else { signal flat; }"


def play(source):
    app = applite.App(source)
    for _ in range(100):
        app.click(0)
        app.render()


def follow(candles):
    session = Session(compile_strategy(STRATEGY))
    return [session.step(candle) for candle in candles]


def calls(scale):
    """Each takes a suffix for its source, so that it finds no tree from the call before."""
    program, short = program_of(100 * scale), program_of(20 * scale)
    fields = synthetic_fields(8760 * scale, seed=1)
    candles, answers = [*Series(fields)], [each.program for each in drawn("prooflite", 16 * scale)]
    refs = [ref for ref in answers for _ in range(8)]
    return {
        "prooflite.run: 100 lines": lambda end: prooflite.run(program + end, fuel=10**7),
        "prooflite.check: 100 lines": lambda end: prooflite.check(program + end),
        "build_wasm: 100 lines": lambda end: build_wasm(program + end),
        "build_evm: 20 lines": lambda end: build_evm(short + end),
        "verify: 8,760 new bars": lambda end: verify(STRATEGY + end, Series(fields), Costs.usual()),
        "Session.step: 8,760 candles": lambda _: follow(candles),
        "App: 100 clicks and renders, of 4 counters": lambda end: play(app_of(4 * scale) + end),
        "prooflite_task: 128 completions": lambda _: prooflite_task(
            None, [f"{ref}//{n}" for n, ref in enumerate(refs)], refs
        ),
    }


def rows():
    ends = (f"\n// {number}" for number in count())

    def milliseconds(call):
        return median(lambda: seconds(lambda: call(next(ends))), 5) * 1000

    large = calls(10)
    for name, call in calls(1).items():
        yield Row(name, milliseconds(call), "ms")
        yield Row("  ten times as many", milliseconds(large[name]), "ms")
