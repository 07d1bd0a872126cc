"""Child processes, in which llama.cpp and torch run so that their crashes are not ours."""

import ctypes
import os
import sys

_HAS_GLIBC = "CS_GNU_LIBC_VERSION" in getattr(os, "confstr_names", ())
# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def module_command(module: str, *arguments: str) -> list[str]:
    # -P, or a `kit.py` in the user's folder would be imported in place of ours.
    return [sys.executable, "-P", "-m", module, *arguments]


def limit_spinning() -> None:
    """Call it before torch or llama.cpp is imported.

    By default their threads spin for milliseconds while they wait for each other. If anything else
    wants a core, that makes a model tens of times slower.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")


def keep_freed_memory() -> None:
    """Or glibc hands memory back after each training step, and the next one faults it in again."""
    if _HAS_GLIBC:
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, -1)


def release_freed_memory() -> None:
    """Tensors of ever new sizes leave gigabytes of holes in glibc's heap."""
    if _HAS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
