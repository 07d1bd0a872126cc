"""The entry point, and the one place where failures become messages and exit statuses."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from litetui.cli.interrupts import CtrlC
from litetui.errors import UserError, describe

# As a shell reports SIGINT and SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def program() -> int:
    """`main`, for a process of its own."""
    # numba and the other libraries make a great many objects that never die. Searching them for
    # garbage takes a fifth of a short command, and as long again at its exit.
    gc.set_threshold(200_000, 20, 20)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # It was closed before we began.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    ctrl_c = CtrlC()
    try:
        ctrl_c.listen()
        status = main()
    except Exception:
        if ctrl_c.pressed_at is None:
            raise
        status = _interrupted()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        gc.freeze()
    if status == _INTERRUPTED:
        with suppress(OSError):
            sys.stdout.flush()
        # Python would first wait for the threads of any download.
        os._exit(status)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    try:
        # Here, so that an early Ctrl-C is caught too.
        from litetui.cli.arguments import parse_arguments

        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
        status: int = import_module(f"litetui.cli.{arguments.command}").main(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes again at exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (UserError, OSError) as error:
        from litetui.cli.output import notice

        notice(f"litetui: {describe(error)}")
        return 2
    except KeyboardInterrupt:
        return _interrupted()


def _interrupted() -> int:
    print("litetui: interrupted", file=sys.stderr)
    return _INTERRUPTED
