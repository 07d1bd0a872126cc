"""Makes one Ctrl-C one `KeyboardInterrupt`, whichever library it lands in."""

import os
import signal
import sys

_SECONDS_BEFORE_RETRYING = 0.01


class CtrlC:
    # A compiled module that is interrupted while it loads raises an error of its own.
    was_pressed = False

    def listen(self) -> None:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._raise)
        sys.unraisablehook = _retry_if_lost

    def _raise(self, *_: object) -> None:
        self.was_pressed = True
        # polars raises one of its own first, and a second would cut the clearing up short.
        if not isinstance(sys.exception(), KeyboardInterrupt):
            raise KeyboardInterrupt


def _retry_if_lost(lost: "sys.UnraisableHookArgs") -> None:
    """Nothing can be raised from a finaliser, or from a callback such as numba's loader has."""
    if not isinstance(lost.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(lost)
        return
    from threading import Timer

    retry = Timer(_SECONDS_BEFORE_RETRYING, os.kill, (os.getpid(), signal.SIGINT))
    retry.daemon = True
    retry.start()
