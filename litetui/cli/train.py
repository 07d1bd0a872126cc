"""`litetui train`."""

import shlex
import signal
import time
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from litetui.cli.output import notice, result
from litetui.errors import UserError
from litetui.training.events import Progress, RunEvent, Started
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import new_run_path
from litetui.training.settings import FULL, QUICK
from litetui.training.trainer import require_training_libraries, train

_SECONDS_BETWEEN_LINES = 10


def main(arguments: Namespace) -> int:
    require_training_libraries()
    run = _open_or_create(arguments)
    notice(f"run folder: {run.path}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        train(run, _PlainProgress().show)
    except KeyboardInterrupt:
        notice(f"to resume: litetui train --out {shlex.quote(str(run.path))}")
        raise
    result(f"{run.model}\n")
    return 0


def _open_or_create(arguments: Namespace) -> RunFolder:
    names, base = tuple(dict.fromkeys(arguments.languages)), arguments.base
    options = {
        "languages": names or None,
        # In full, so that the run can be resumed from anywhere.
        "base": str(Path(base).resolve()) if base and Path(base).is_dir() else base,
        "rounds": arguments.rounds,
        "families": arguments.families,
        "seed": arguments.seed,
    }
    asked: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    path = Path(arguments.out) if arguments.out else new_run_path(names)
    if RunFolder.exists(path):
        run = RunFolder.open(path)
        differing = [key for key, value in asked.items() if getattr(run.settings, key) != value]
        if arguments.quick and run.settings.cold_start_seconds is None:
            differing.append("length")
        if differing:
            raise UserError(
                f"the run in {path} differs in its {' and '.join(differing)}: "
                "give only --out to resume it, or choose another folder"
            )
        return run
    if not names:
        raise UserError("name a language to train on, or give --out a run to resume")
    if "rounds" in asked:
        asked["self_play_seconds"] = None
    return RunFolder.create(path, replace(QUICK if arguments.quick else FULL, **asked))


class _PlainProgress:
    """A line for each new phase and round, and one now and then while a phase lasts."""

    def __init__(self) -> None:
        self._phase, self._shown_at = "", 0.0

    def show(self, event: RunEvent) -> None:
        if isinstance(event, Progress):
            is_recent = time.monotonic() - self._shown_at < _SECONDS_BETWEEN_LINES
            if event.phase == self._phase and is_recent:
                return
            self._phase, self._shown_at = event.phase, time.monotonic()
        if not isinstance(event, Started):
            notice(str(event))
