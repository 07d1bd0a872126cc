"""Each whole command, on a usual input and on ten times as much."""

import json
from itertools import islice
from pathlib import Path
from random import Random

from editor import program_of
from measuring import Row, command_seconds, drawn
from scoring import candles, pool

from litetui.curriculum.tasks import examples, task_families, tasks
from litetui.places import examples as example_files
from litetui.scoring.task_files import task_record


def commands(scale):
    Path("a.prooflite").write_text(program_of(100 * scale))
    Path("a.script").write_text("click +\n" * 100 * scale + f"exact {100 * scale}")
    app, strategy = (example_files(name)[0] for name in ("applite", "stratlite"))
    market, fuel = ("--candles", candles(8760 * scale)), ("--fuel", 10**7)
    for name in ("prooflite", "stratlite"):
        pool(name, [each.program for each in drawn(name, 128 * scale)])
    apps = [
        t for _, t in islice(tasks(examples(task_families("applite"), Random(0)), ""), 40 * scale)
    ]
    Path("apps").write_text(
        "".join(json.dumps(task_record(each) | {"source": each.ref}) + "\n" for each in apps)
    )
    return {
        "run: 100 lines": ("run", "a.prooflite", *fuel),
        "check: 100 lines": ("check", "a.prooflite"),
        "fmt: 100 lines": ("fmt", "a.prooflite"),
        "build for wasm: 100 lines": ("build", "a.prooflite", "--target", "wasm", "-o", "a.wasm"),
        "run --script: 100 clicks": ("run", app, "--script", "a.script"),
        "candles show: 8,760 bars": ("candles", "show", market[1]),
        "backtest --receipt: 8,760 bars": ("backtest", strategy, *market, "--receipt", "receipt"),
        "recheck: 8,760 bars": ("recheck", "receipt", *market),
        "eval: 128 prooflite samples": ("eval", "prooflite", "prooflite"),
        "eval: 40 apps with scripts": ("eval", "applite", "apps", "--tasks", "apps"),
        "select: 128 strategies on 8,760 bars": ("select", "stratlite", "--candles", candles(8760)),
        "tasks: 100 for prooflite": ("tasks", "prooflite", "-n", 100 * scale),
    }


def rows():
    usual, large = (
        {name: command_seconds(*words) for name, words in commands(scale).items()}
        for scale in (1, 10)
    )
    for name, taken in usual.items():
        yield Row(name, taken, "s")
        yield Row("  ten times as many", large[name], "s")
