"""`litetui train`."""

import os
import shlex
import signal
import sys
import time
from argparse import Namespace
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import languages
from litetui.cli.options import market_from
from litetui.cli.output import notice, result
from litetui.errors import UserError
from litetui.generation.kept_tasks import kept_tasks_path
from litetui.processes import keep_freed_memory, limit_spinning
from litetui.training.events import Progress, RunEvent, Started
from litetui.training.hardware import Hardware, find_hardware, require_training_libraries
from litetui.training.inputs import Inputs
from litetui.training.planning import Wish
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import new_run_path
from litetui.training.settings import Settings
from litetui.training.trainer import launch, train

_SECONDS_BETWEEN_LINES = 10


def main(arguments: Namespace) -> int:
    require_training_libraries()
    limit_spinning()
    keep_freed_memory()
    is_in_team = int(os.environ.get("WORLD_SIZE", 1)) > 1
    if is_in_team and int(os.environ.get("RANK", 0)):
        from litetui.policy.policy import follow

        follow()
        return 0
    if sys.stdin.isatty() and sys.stdout.isatty() and not (arguments.plain or is_in_team):
        from litetui.cli.watch import watch

        run = _open_or_create(arguments, is_watched=True)
        return watch(run, None if run.is_claimed() else launch(run))
    _train_here(_open_or_create(arguments, is_watched=False))
    if is_in_team:
        from litetui.policy.policy import dismiss_followers

        dismiss_followers()
    return 0


def _train_here(run: RunFolder) -> None:
    notice(f"run folder: {run.path}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        train(run, _PlainProgress().show)
    except KeyboardInterrupt:
        notice(f"to resume: litetui train --out {shlex.quote(str(run.path))}")
        raise
    result(f"{run.model}\n")


def _open_or_create(arguments: Namespace, *, is_watched: bool) -> RunFolder:
    names = tuple(dict.fromkeys(arguments.languages))
    options = vars(arguments) | {"languages": names or None}
    choices = {f.name: options[f.name] for f in fields(Settings) if options.get(f.name) is not None}
    if arguments.candles and "stratlite" not in names:
        raise UserError("candles are for training on stratlite")
    inputs = Inputs.read(
        _by_language(arguments.tasks, names),
        _by_language(arguments.corpus, names),
        market_from(arguments) if arguments.candles else None,
    )
    path = Path(arguments.out) if arguments.out else new_run_path(names)
    wish = Wish(choices, arguments.quick, inputs)
    return wish.run_in(path, find_hardware if is_watched else _hardware_here)


def _hardware_here() -> Hardware:
    from litetui.policy.device import hardware

    return hardware()


def _by_language(files: list[str], names: tuple[str, ...]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for file in files:
        name, _, path = file.partition("=")
        if name not in languages.NAMES and len(names) == 1:
            name, path = names[0], file
        if name not in names or name in found:
            raise UserError(f"{file}: give one file as LANG=FILE, for a language being trained")
        found[name] = kept_tasks_path(name) if path == "kept" else Path(path).expanduser()
    return found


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
            # The run outlives whoever was reading.
            with suppress(OSError):
                notice(str(event))
