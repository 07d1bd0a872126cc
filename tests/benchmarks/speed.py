"""Measures the evaluator against its targets. Run it on a quiet machine, with `make bench`."""

import resource
import statistics
import sys
import time
from itertools import islice
from random import Random

from languages import prooflite
from languages.backtestlite import Costs, verify
from languages.backtestlite.synthetic import synthetic_fields
from languages.stratlite import Series
from litetui.candles.markets import conditions_for
from litetui.places import examples
from litetui.training.curriculum import Curriculum

BARS, STRATEGIES, REPEATS = 500_000, 120, 3
LONG_LOOP = """
let x = 1; let odd = 0;
repeat 20_000_000 { x = (x * 31 + 7) % 1_000_003; if x % 2 == 1 { odd = odd + 1; } }
print odd;
"""


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def drawn(language, count):
    tasks = Curriculum(language, conditions_for([language])).tasks(Random(0))
    return [task.reference for task in islice(tasks, count)]


def seconds_to_verify(sources, fields):
    """Each strategy, from source to verdict, on a series that starts with no indicator ready."""
    series = Series(fields)
    costs = Costs.of_protocol(series)

    def one(source):
        assert verify(source, series, costs).report

    return [seconds(lambda source=source: one(source)) for source in sources]


def main():
    sources = drawn("stratlite", STRATEGIES) + [path.read_text() for path in examples("stratlite")]
    fields, programs = synthetic_fields(BARS, seed=1), drawn("prooflite", 500)
    fuel = prooflite.run(LONG_LOOP, fuel=10**10).fuel_used

    def median(measure):
        return statistics.median(measure() for _ in range(REPEATS))

    def mean_seconds(group, bars):
        return statistics.mean(seconds_to_verify(group, fields[:, :bars]))

    shared = median(lambda: mean_seconds(sources, BARS))
    alone = [mean_seconds([source], BARS) for source in sources]
    loop = median(lambda: seconds(lambda: prooflite.run(LONG_LOOP, fuel=fuel)))
    short = median(lambda: seconds(lambda: [*map(prooflite.run, programs)])) / len(programs)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    rows = [
        (f"{len(sources)} strategies on {BARS:,} bars", shared * 1e9 / BARS, "ns a bar", 25),
        ("  each on a fresh series, mean", statistics.mean(alone) * 1e9 / BARS, "ns a bar", 25),
        ("  each on a fresh series, slowest", max(alone) * 1e9 / BARS, "ns a bar", None),
        ("a long prooflite loop", loop * 1e9 / fuel, "ns a fuel", 2.5),
        ("peak memory", peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), "MB", 500),
        ("a strategy on 446 bars", median(lambda: mean_seconds(sources, 446)) * 1e6, "µs", None),
        ("a short prooflite program", short * 1e6, "µs", None),
    ]
    for name, figure, unit, target in rows:
        verdict = "" if target is None else f"{'meets' if figure <= target else 'MISSES'} {target}"
        print(f"{name:<36}{figure:>8.2f} {unit:<11}{verdict}")
    return any(target is not None and figure > target for _, figure, _, target in rows)


if __name__ == "__main__":
    sys.exit(main())
