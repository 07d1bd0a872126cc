"""Spreads a stream of small jobs over all cores, once there proves to be enough work."""

import gc
import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from threading import Thread
from typing import Any, TypeVar

from litetui.errors import UserError
from litetui.processes import usable_cores

Job = TypeVar("Job")
Result = TypeVar("Result")

_SECONDS_ALONE, _SECONDS_PER_BATCH = 0.03, 0.02
_BATCHES_PER_WORKER = 3

_work: Callable[[Any], Any]


def ordered_map(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Results in the order of their jobs. Only a few batches are in memory at once."""
    remaining, cores = iter(jobs), usable_cores()
    # The first job also loads the compiled code, which the workers then inherit.
    yield from map(work, islice(remaining, 1))
    spent = 0.0
    for done, job in enumerate(remaining, 1):
        started = time.perf_counter()
        result = work(job)
        spent += time.perf_counter() - started
        yield result
        # Only Linux forks safely, and without a fork each worker would load the candles anew.
        if spent > _SECONDS_ALONE and cores > 1 and sys.platform == "linux":
            size = max(1, round(_SECONDS_PER_BATCH * done / spent))
            yield from _in_workers(work, _batches(remaining, size), cores)


def _batches(jobs: Iterator[Job], size: int) -> Iterator[list[Job]]:
    while batch := [*islice(jobs, size)]:
        yield batch


def _in_workers(
    work: Callable[[Job], Result], batches: Iterator[list[Job]], cores: int
) -> Iterator[Result]:
    # Or each worker would write out its copy of what is waiting there.
    sys.stdout.flush()
    # Or collecting garbage would make each worker copy all that it inherited.
    gc.freeze()
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("fork"), _begin, (work,))
    running: deque[Future[list[Result]]] = deque()
    try:
        for batch in batches:
            running.append(pool.submit(_do, batch))
            if len(running) > _BATCHES_PER_WORKER * cores:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
    except BrokenProcessPool:
        raise UserError("a worker process was killed, perhaps for want of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _begin(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(batch: list[Any]) -> list[Any]:
    return [_work(job) for job in batch]
