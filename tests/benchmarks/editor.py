"""The real app in a pseudo-terminal: from sending a key until its result is on the screen."""

import os
import re
import statistics
import time
from pathlib import Path
from tempfile import mkdtemp

import pexpect
from measuring import Row, command_seconds, drawn, median
from scoring import candles

from litetui.places import examples
from litetui.processes import module_command

KEYS = 20
FRESH = re.compile(rb"used \d")


def start(*arguments):
    program, *rest = module_command("litetui", *arguments)
    environment = os.environ | {"TERM": "xterm-256color", "LITETUI_HOME": mkdtemp(dir=".")}
    child = pexpect.spawn(program, rest, env=environment, dimensions=(40, 120), maxread=1 << 16)
    child.delaybeforesend = child.delayafterread = None
    return child


def first_frame():
    started = time.perf_counter()
    with start() as child:
        child.expect("steps")
        return time.perf_counter() - started


def settle(child):
    while child.expect([".+", pexpect.TIMEOUT], timeout=0.4) == 0:
        pass


def answer_seconds(child, keys, answer):
    settle(child)
    started = time.perf_counter()
    child.send(keys)
    child.expect(answer)
    return time.perf_counter() - started


def latency(name, source, *options):
    """Each key changes the first 1 in the source. The meter shows the fuel last of all."""
    Path(name).write_text(source)
    with start(name, *options) as child:
        child.expect(FRESH, timeout=60)
        time.sleep(1.5)
        # The space makes it unsaved, as it is for all but the first key of an edit.
        child.send(" " + "\x1b[C" * source.index("1"))
        times = [answer_seconds(child, "\x7f" if n % 2 else "2", FRESH) for n in range(KEYS)]
        child.kill(9)
    return statistics.median(times) * 1000


def entry_seconds(opening, entries):
    """From Enter to the answer, in the field that the key `opening` leads to."""
    with start() as child:
        child.expect(FRESH, timeout=60)
        child.send(opening)
        times = []
        for entry, answer in entries:
            settle(child)
            child.send(entry)
            times.append(answer_seconds(child, "\r", answer))
        child.kill(9)
    return statistics.median(times)


def app_of(counters):
    states = "".join(f"state n{n} = 1;\n" for n in range(counters))
    row = 'row {{ label "Count: " + n{0}; button "Add {0}" {{ n{0} = n{0} + 1; }} }}\n'
    return states + "".join(map(row.format, range(counters)))


def program_of(lines):
    blocks = (each.program for each in drawn("prooflite", 2000) if each.program.count("repeat") < 2)
    text = "repeat 1 {}\n" + "".join(f"if true {{\n{block}\n}}\n" for block in blocks)
    return text[: text.index("\nif true {", len("\n".join(text.split("\n")[: lines - 1])))]


def rows():
    yield Row("litetui --help", command_seconds("--help", repeats=9), "s", 0.15)
    cold = command_seconds("run", examples("prooflite")[0], repeats=5)
    yield Row("run: a small program", cold, "s", 0.5)
    yield Row("the app's first frame", median(first_frame, 5), "s", 0.6)
    for lines, target in ((100, 16), (2000, 150)):
        taken = latency("a.prooflite", program_of(lines), "--fuel", "9999999")
        yield Row(f"a key to fresh findings and fuel, {lines:,} lines", taken, "ms", target)
    for counters in (4, 40):
        taken = latency("a.applite", app_of(counters))
        yield Row(f"a key to a redrawn app of {counters} counters", taken, "ms")
    sums = [(f"{n} * 1001", str(n * 1001)) for n in range(100, 100 + KEYS)]
    yield Row("Enter to an answer in the REPL pane", entry_seconds("\x12", sums) * 1000, "ms")
    strategy = "if sma(1) > sma(60) { signal long; } else { signal flat; }"
    taken = latency("a.stratlite", f"lookback 60; {strategy}", "--candles", candles(500_000))
    yield Row("a key to a redrawn backtest of 500,000 bars", taken, "ms", 150)
