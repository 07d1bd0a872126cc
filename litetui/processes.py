"""Child processes, in which llama.cpp and torch run so that their crashes are not ours."""

import os
import sys


def module_command(module: str, *arguments: str) -> list[str]:
    # -P, or a `kit.py` in the user's folder would be imported in place of ours.
    return [sys.executable, "-P", "-m", module, *arguments]


def limit_spinning() -> None:
    """Call it before torch or llama.cpp is imported.

    By default their threads spin for milliseconds while they wait for each other. If anything else
    wants a core, that makes a model tens of times slower.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
