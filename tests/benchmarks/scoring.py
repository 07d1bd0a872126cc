"""Reading candles and scoring pools, as whole commands unless a row says otherwise."""

import json
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

from measuring import Row, command_seconds, drawn, median, peak_megabytes

from litetui.candles.export import candles_csv
from litetui.candles.sample import synthetic_market
from litetui.places import examples

LOAD = """
import sys, time, litetui.candles.reader
from litetui.candles.markets import load_market
started = time.perf_counter(); load_market(sys.argv[1:]); print(time.perf_counter() - started)
"""


def candles(bars):
    with Path(f"{bars}.csv").open("w") as file:
        file.writelines(candles_csv(synthetic_market(bars, 1)))
    return file.name


def pool(name, sources):
    Path(name).write_text("".join(json.dumps({"source": each}) + "\n" for each in sources))
    return name


def rows():
    large, small = candles(500_000), candles(744)
    load = median(lambda: float(subprocess.check_output([sys.executable, "-c", LOAD, large])), 5)
    yield Row("500,000 candles from CSV, first load in a process", load, "s", 0.25)
    strategies = [each.program for each in drawn("stratlite", 500)]
    varied = pool("varied", strategies[:134])
    for command in ("reward", "eval"):
        taken = command_seconds(command, "stratlite", varied, "--candles", large)
        yield Row(f"{command}: 134 strategies on them", taken, "s", 2)
    distinct = (
        f"{source}\nlet unused = {n};"
        for n in count()
        for source in strategies
        if len(source) < 200
    )
    many = pool("many", islice(distinct, 10_000))
    for command in ("reward", "eval"):
        taken = command_seconds(command, "stratlite", many, "--candles", small)
        yield Row(
            f"{command}: 10,000 short strategies on 446 bars",
            10_000 / taken,
            "a second",
            None,
            5000,
        )
    yield Row(
        "select: the 134, on 744 bars", command_seconds("select", varied, "--candles", small), "s"
    )
    huge, strategy = candles(5_000_000), examples("stratlite")[0]
    yield Row(
        "backtest: 500,000 bars", command_seconds("backtest", strategy, "--candles", large), "s"
    )
    yield Row(
        "backtest: 5 million bars",
        peak_megabytes("backtest", strategy, "--candles", huge),
        "MB",
        1500,
    )
    peak = peak_megabytes("reward", "stratlite", varied, "--candles", huge)
    yield Row("reward: the 134 on them, all processes", peak, "MB", 1500)
