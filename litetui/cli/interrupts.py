"""Makes one Ctrl-C one `KeyboardInterrupt`, whichever library it lands in."""

import os
import signal
import sys
import time

_SECONDS_BEFORE_RETRYING = 0.01
_SECONDS_TO_CLEAR_UP = 1.0


class CtrlC:
    # A compiled module that is interrupted while it loads raises an error of its own.
    pressed_at: float | None = None

    def listen(self) -> None:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._raise)
        sys.unraisablehook = _retry_if_lost

    def _raise(self, *_: object) -> None:
        self.pressed_at = self.pressed_at or time.monotonic()
        is_recent = time.monotonic() - self.pressed_at < _SECONDS_TO_CLEAR_UP
        # polars raises one of its own first, and a second would cut the clearing up short.
        if not (is_recent and isinstance(sys.exception(), KeyboardInterrupt)):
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
