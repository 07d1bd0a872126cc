"""The one import of polars, which would otherwise leave a waiting process deaf to Ctrl-C."""

import signal
import sys

import polars as pl  # noqa: TID251

__all__ = ["pl"]

if sys.platform != "win32":
    # Importing polars asks the system to resume any read or wait that Ctrl-C breaks into.
    signal.siginterrupt(signal.SIGINT, True)
