"""A run is a folder. The trainer writes it and anything may read it, so it outlives the app."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from litetui.errors import UserError
from litetui.files import MIB, read_text, write_text
from litetui.training.events import RunEvent, RunState, from_record, to_record
from litetui.training.settings import Settings

FORMAT = 1
_SETTINGS_FILE = "run.json"


@dataclass(frozen=True)
class RunFolder:
    path: Path
    settings: Settings

    @staticmethod
    def exists(path: Path) -> bool:
        return (path / _SETTINGS_FILE).exists()

    @classmethod
    def create(cls, path: Path, settings: Settings) -> Self:
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise UserError(f"{path} already holds something else: choose a new or empty folder")
        path.mkdir(parents=True, exist_ok=True)
        record = {"format": FORMAT, "settings": asdict(settings)}
        write_text(path / _SETTINGS_FILE, json.dumps(record, indent=2) + "\n")
        return cls(path.resolve(), settings)

    @classmethod
    def open(cls, path: Path) -> Self:
        if not cls.exists(path):
            raise UserError(f"{path} is not a training run: it has no {_SETTINGS_FILE}")
        try:
            record = json.loads(read_text(path / _SETTINGS_FILE, MIB))
            if record["format"] != FORMAT:
                raise UserError(
                    f"the run in {path} was made by a later litetui: upgrade to open it"
                )
            stored = record["settings"] | {"languages": tuple(record["settings"]["languages"])}
            return cls(path.resolve(), Settings(**stored))
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{path / _SETTINGS_FILE} is not the settings of a run") from error

    @property
    def model(self) -> Path:
        return self.path / "model.gguf"

    @property
    def trainer_log(self) -> Path:
        return self.path / "trainer.log"

    def checkpoint(self, number: int) -> Path:
        return self.path / "checkpoints" / f"round-{number}.safetensors"

    def save_pool(self, number: int, records: Iterable[Mapping[str, object]]) -> None:
        lines = "".join(json.dumps(record) + "\n" for record in records)
        write_text(self.path / "pools" / f"round-{number}.jsonl", lines)

    def log(self, event: RunEvent) -> None:
        with self._events.open("a", encoding="utf-8") as log:
            log.write(json.dumps(to_record(event)) + "\n")

    def state(self) -> RunState:
        state = RunState()
        for line in self._whole_lines().splitlines():
            try:
                state.take(from_record(json.loads(line)))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise UserError(f"{self._events} is damaged") from error
        return state

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Makes this process the only trainer. The system ends the claim if the process dies."""
        lock = FileLock(self._lock_file)
        try:
            # A watcher holds the lock for an instant each time that it looks.
            lock.acquire(timeout=1)
        except Timeout:
            raise UserError(f"another trainer is already running in {self.path}") from None
        try:
            for folder in ("checkpoints", "pools"):
                (self.path / folder).mkdir(exist_ok=True)
            with self._events.open("ab") as log:
                log.truncate(len(self._whole_lines()))
            yield
        finally:
            lock.release()

    def is_claimed(self) -> bool:
        with suppress(OSError):
            try:
                with FileLock(self._lock_file, blocking=False):
                    return False
            except Timeout:
                return True
        return False

    @property
    def _events(self) -> Path:
        return self.path / "events.jsonl"

    @property
    def _lock_file(self) -> Path:
        return self.path / "trainer.lock"

    def _whole_lines(self) -> bytes:
        """The log, less a line that is still being written or that a kill cut short."""
        content = self._events.read_bytes() if self._events.exists() else b""
        return content[: content.rfind(b"\n") + 1]
