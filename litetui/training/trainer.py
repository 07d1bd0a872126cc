"""Starts, carries out and stops runs. However a run ends, its log says so."""

import os
import signal
from contextlib import suppress
from subprocess import DEVNULL, STDOUT, Popen

from litetui.errors import UserError, describe
from litetui.processes import module_command
from litetui.training.events import Ended, Progress, RunEvent, Started
from litetui.training.reporting import Report
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import remember


def train(run: RunFolder, listener: Report) -> None:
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
            report(Progress("loading torch"))
            from litetui.training.self_play import SelfPlay

            report(Ended("finished", SelfPlay(run, report).finish()))
        except KeyboardInterrupt:
            report(Ended("stopped", "it resumes from where it last saved"))
            raise
        except (UserError, OSError, RuntimeError, MemoryError) as error:
            # torch reports a faulty device as RuntimeError.
            message = describe(error) if isinstance(error, OSError) else str(error) or repr(error)
            # The disk may be what failed.
            with suppress(OSError):
                run.log(Ended("failed", message))
            raise UserError(message) from error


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
