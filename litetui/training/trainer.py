"""Starts, carries out and stops runs. However a run ends, its log says so."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from subprocess import DEVNULL, STDOUT, Popen

from litetui.errors import UserError, describe
from litetui.processes import module_command
from litetui.training.events import Ended, RunEvent, Started
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import remember


def require_training_libraries() -> None:
    if missing := [name for name in ("torch", "transformers", "peft") if find_spec(name) is None]:
        raise UserError(
            f"training needs {', '.join(missing)}: install litetui with its `train` extra, "
            'for example with `pip install ".[train]"` in its folder'
        )


def train(run: RunFolder, listener: Callable[[RunEvent], None]) -> None:
    """Trains in this process, from wherever the run had got to."""

    def report(event: RunEvent) -> None:
        run.log(event)
        listener(event)

    with run.claimed():
        remember(run)
        state = run.state()
        if state.ended and state.finished and run.model.exists():
            listener(state.ended)
            return
        try:
            report(Started(os.getpid()))
            from litetui.training.self_play import SelfPlay

            best = SelfPlay(run, report).finish()
        except KeyboardInterrupt:
            report(Ended("stopped", "it resumes from its last checkpoint"))
            raise
        except (UserError, OSError, RuntimeError, MemoryError) as error:
            # torch reports running out of memory, and a faulty device, as RuntimeError.
            message = describe(error) if isinstance(error, OSError) else str(error) or repr(error)
            run.log(Ended("failed", message))
            raise UserError(message) from error
        solves = f"{best.solved} of {best.validation_tasks} validation tasks"
        report(Ended("finished", f"exported {best.name}, which solves {solves}"))


def launch(run: RunFolder) -> Popen[bytes]:
    """Trains in a process of its own, which outlives the app and the terminal."""
    remember(run)
    with run.trainer_log.open("ab") as log:
        command = module_command("litetui", "train", "--out", str(run.path))
        return Popen(command, stdin=DEVNULL, stdout=log, stderr=STDOUT, start_new_session=True)


def stop(run: RunFolder) -> None:
    state = run.state()
    if state.started and not state.ended and run.is_claimed():
        with suppress(ProcessLookupError):
            os.kill(state.started.process, signal.SIGTERM)
