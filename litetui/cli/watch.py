"""`litetui watch`."""

import shlex
import sys
import time
from argparse import Namespace
from pathlib import Path
from subprocess import Popen

from litetui.cli.output import notice, result
from litetui.training.events import RunState
from litetui.training.run_folder import RunFolder


def main(arguments: Namespace) -> int:
    run = RunFolder.open(Path(arguments.run))
    if sys.stdin.isatty() and sys.stdout.isatty():
        return watch(run, None)
    state, shown, is_running = RunState(), 0, True
    while is_running:
        is_running = run.is_claimed()
        result("".join(f"{played}\n" for played in run.state(state).rounds[shown:]))
        sys.stdout.flush()
        shown = len(state.rounds)
        time.sleep(is_running)
    result(f"{state.ended or 'the trainer is gone'}\n")
    return 0


def watch(run: RunFolder, trainer: Popen[bytes] | None) -> int:
    from litetui.app.surroundings import Surroundings
    from litetui.cli.workbench import open_workbench

    surroundings = Surroundings(watched=run, trainers={run.path: trainer} if trainer else {})
    status = open_workbench([], surroundings)
    if surroundings.is_training(run):
        notice(f"the run goes on: litetui watch {shlex.quote(str(run.path))}")
    return status
