"""A model in a child process, which stays loaded between orders and never outlives us."""

import json
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import asdict
from itertools import count
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile
from threading import Event, Lock, Thread
from typing import Any

from kit.machine import stop_if_set
from kit.text import excerpt
from litetui.errors import UserError
from litetui.generation.sampling import Order, Sample
from litetui.processes import module_command

SECONDS_BETWEEN_LOOKS = 0.03


class LocalModel:
    def __init__(self, name: str) -> None:
        self.name, self.is_tuned = name, True
        self._worker: _Worker | None = _Worker(name)
        self._turn, self._numbers = Lock(), count(1)

    @property
    def process_id(self) -> int | None:
        return self._worker.process.pid if self._worker else None

    def sample(
        self, order: Order, report: Callable[[str], None], cancel: Event | None
    ) -> Generator[Sample, None, None]:
        while not self._turn.acquire(timeout=SECONDS_BETWEEN_LOOKS):
            stop_if_set(cancel)
        try:
            if self._worker and self._worker.is_ready and self._worker.process.poll() is not None:
                # It died while idle, and nothing was lost.
                self.close()
            self._worker = worker = self._worker or _Worker(self.name)
            number = next(self._numbers)
            try:
                worker.send({"number": number, "order": asdict(order)})
                yield from self._replies(worker, number, report, cancel)
            finally:
                worker.send({"number": next(self._numbers)})
                if not worker.is_ready or worker.process.poll() is not None:
                    self.close()
        finally:
            self._turn.release()

    def wait_until_ready(self, report: Callable[[str], None]) -> None:
        while self._worker and not self._worker.is_ready:
            self._take(self._worker, self._worker.receive(None), report)

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()

    def _replies(
        self, worker: "_Worker", number: int, report: Callable[[str], None], cancel: Event | None
    ) -> Generator[Sample, None, None]:
        while True:
            reply = worker.receive(cancel)
            if reply.get("number", number) == number:
                self._take(worker, reply, report)
                yield from (Sample(*fields) for fields in reply.get("samples", ()))
                if reply.get("done"):
                    return

    def _take(
        self, worker: "_Worker", reply: dict[str, Any], report: Callable[[str], None]
    ) -> None:
        if "error" in reply:
            raise UserError(reply["error"])
        if "status" in reply:
            report(reply["status"])
        if "tuned" in reply:
            self.is_tuned, worker.is_ready = reply["tuned"], True


class _Worker:
    def __init__(self, name: str) -> None:
        self.is_ready = False
        self._log, self._lines = TemporaryFile(), SimpleQueue[bytes]()  # noqa: SIM115
        command = module_command("litetui.generation.worker", name)
        # In a group of its own, so that Ctrl-C is ours alone to handle.
        self.process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=self._log, process_group=0)
        Thread(target=self._read, daemon=True).start()

    def send(self, message: dict[str, object]) -> None:
        """Each message also cancels those before it. If the worker is gone, `receive` says so."""
        assert self.process.stdin
        with suppress(OSError, ValueError):
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()

    def receive(self, cancel: Event | None) -> dict[str, Any]:
        while True:
            stop_if_set(cancel)
            with suppress(Empty):
                line = self._lines.get(timeout=SECONDS_BETWEEN_LOOKS)
                if line.endswith(b"\n"):
                    return dict(json.loads(line))
                raise self._death()

    def stop(self) -> None:
        """A conversion gets a moment to remove its half-written file."""
        assert self.process.stdin
        (self.process.kill if self.is_ready else self.process.terminate)()
        try:
            self.process.wait(0.2)
        except TimeoutExpired:
            self.process.kill()
            self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()
        self._log.close()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(b"")

    def _death(self) -> UserError:
        status, last_words = self.process.wait(), ""
        with suppress(ValueError):
            self._log.seek(0)
            last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        how = (
            "was killed, perhaps for want of memory" if status == -9 else f"died (status {status})"
        )
        return UserError(
            f"the model's process {how}. {excerpt(last_words, 200) * (status != -9)}".strip()
        )
