"""What the benchmarks share."""

import statistics
import subprocess
import time
from itertools import islice
from random import Random
from typing import NamedTuple

from litetui.curriculum.tasks import examples, task_families
from litetui.processes import module_command

REPEATS = 3


class Row(NamedTuple):
    name: str
    figure: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_missed(self):
        return not (self.at_least or 0) <= self.figure <= (self.at_most or self.figure)

    def __str__(self):
        target = self.at_most or self.at_least
        verdict = f"{'MISSES' if self.is_missed else 'meets'} {target:,}" if target else ""
        return f"{self.name:<52}{self.figure:>10,.2f} {self.unit:<11}{verdict}"


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median(measure, repeats=REPEATS):
    return statistics.median(measure() for _ in range(repeats))


def drawn(language, count):
    return [*islice(examples(task_families(language), Random(0)), count)]


def command_seconds(*arguments, repeats=REPEATS):
    command = module_command("litetui", *map(str, arguments))
    return median(
        lambda: seconds(lambda: subprocess.run(command, capture_output=True, check=True)), repeats
    )


def peak_megabytes(*arguments):
    """Of the command and all its children together, with shared pages counted once."""
    import psutil

    command, peak = module_command("litetui", *map(str, arguments)), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max(
                    peak, sum(p.memory_full_info().pss for p in [process, *process.children()])
                )
            except psutil.Error:
                continue
            time.sleep(0.03)
    assert process.returncode in (0, 1)
    return peak / 1e6
