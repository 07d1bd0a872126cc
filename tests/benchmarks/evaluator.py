"""From source text to result, in this process."""

import resource
import statistics
import sys

from measuring import Row, drawn, median, seconds

from languages import prooflite
from languages.backtestlite import Costs, verify
from languages.backtestlite.synthetic import synthetic_fields
from languages.stratlite import Series

BARS, STRATEGIES = 500_000, 134
LONG_LOOP = """
let x = 1; let odd = 0;
repeat 20_000_000 { x = (x * 31 + 7) % 1_000_003; if x % 2 == 1 { odd = odd + 1; } }
print odd;
"""


def mean_seconds(sources, fields):
    """On a series that starts with no indicator ready."""
    series = Series(fields)
    costs = Costs.of_protocol(series)
    return seconds(lambda: [verify(each, series, costs).passed for each in sources]) / len(sources)


def rows():
    drawn_sources = [each.program for each in drawn("stratlite", 3 * STRATEGIES)]
    sources = [each for each in drawn_sources if "repeat" not in each][:STRATEGIES]
    fields, programs = (
        synthetic_fields(BARS, seed=1),
        [each.program for each in drawn("prooflite", 500)],
    )
    fuel = prooflite.run(LONG_LOOP, fuel=10**10).fuel_used
    shared = median(lambda: mean_seconds(sources, fields))
    yield Row(
        f"{STRATEGIES} loop-free strategies on {BARS:,} bars", shared * 1e9 / BARS, "ns a bar", 25
    )
    alone = statistics.mean(mean_seconds([source], fields) for source in sources)
    yield Row("  each on a fresh series", alone * 1e9 / BARS, "ns a bar")
    looping = mean_seconds([each for each in drawn_sources if "repeat" in each], fields)
    yield Row("strategies that loop in every bar", looping * 1e9 / BARS, "ns a bar")
    loop = median(lambda: seconds(lambda: prooflite.run(LONG_LOOP, fuel=fuel)))
    yield Row("a long prooflite loop", loop * 1e9 / fuel, "ns a fuel", 2.5)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    yield Row(
        "peak memory of these", peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), "MB", 500
    )
    yield Row(
        "a strategy on 446 bars", median(lambda: mean_seconds(sources, fields[:, :446])) * 1e6, "µs"
    )
    short = median(lambda: seconds(lambda: [*map(prooflite.run, programs)])) / len(programs)
    yield Row("a short prooflite program", short * 1e6, "µs")
