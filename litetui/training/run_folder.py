"""A run is a folder. The trainer writes it and anything may read it, so it outlives the app."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from litetui.errors import UserError
from litetui.files import MIB, read_text, replacing, write_bytes, write_text
from litetui.training.attempts import Attempt, Lesson
from litetui.training.events import RunEvent, RunState, from_record, to_record
from litetui.training.settings import Settings

FORMAT = 1
_SETTINGS_FILE, _INPUTS, _LOCK = "run.json", "run-inputs", "trainer.lock"
# All that there can be in a folder whose making was cut short.
_LEFTOVERS = (_INPUTS, _LOCK, f".{_SETTINGS_FILE}.*.partial")
# Beside the selected one.
_LATEST_KEPT = {"lora": 3, "full": 1}


@dataclass(frozen=True)
class RunFolder:
    path: Path
    settings: Settings

    @staticmethod
    def exists(path: Path) -> bool:
        return (path / _SETTINGS_FILE).exists()

    @classmethod
    def create(
        cls, path: Path, settings: Settings, inputs: Mapping[str, bytes] | None = None
    ) -> Self:
        """The settings come last, so that a run has all its inputs or does not exist."""
        cls.require_unused(path)
        path.mkdir(parents=True, exist_ok=True)
        run = cls(path.resolve(), settings)
        with run._locked():
            cls.require_unused(path)
            shutil.rmtree(run.inputs, ignore_errors=True)
            run.inputs.mkdir()
            for name, content in (inputs or {}).items():
                write_bytes(run.inputs / name, content)
            if settings.start:
                with replacing(run.start) as scratch:
                    shutil.copyfile(settings.start, scratch)
            record = {"format": FORMAT, "settings": asdict(settings)}
            write_text(path / _SETTINGS_FILE, json.dumps(record, indent=2) + "\n")
        return run

    @staticmethod
    def require_unused(path: Path) -> None:
        names = [each.name for each in path.iterdir()] if path.is_dir() else []
        # The lock comes first, so without it even these names are someone else's.
        is_ours = _LOCK in names and all(any(fnmatch(n, o) for o in _LEFTOVERS) for n in names)
        if path.is_file() or (names and not is_ours):
            raise UserError(f"{path} already holds something else: choose a new or empty folder")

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
            stored = record["settings"]
            stored |= {key: tuple(value) for key, value in stored.items() if type(value) is list}
            return cls(path.resolve(), Settings(**stored))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(f"{path / _SETTINGS_FILE} is not the settings of a run") from error

    @classmethod
    def of_checkpoint(cls, path: Path) -> Self:
        if not cls.exists(folder := path.resolve().parent.parent):
            raise UserError(
                f"{path} is not a checkpoint in a run; for another model, name its folder"
            )
        return cls.open(folder)

    @property
    def model(self) -> Path:
        return self.path / "model.gguf"

    @property
    def trainer_log(self) -> Path:
        return self.path / "trainer.log"

    @property
    def inputs(self) -> Path:
        return self.path / _INPUTS

    @property
    def start(self) -> Path:
        return self.inputs / "start.safetensors"

    @property
    def cold_start(self) -> Path:
        return self.path / "pools" / "cold-start.jsonl"

    def checkpoint(self, number: int) -> Path:
        return self.path / "checkpoints" / f"round-{number}.safetensors"

    def midway(self, number: int) -> Path:
        """The weights and optimiser of a round's unfinished fine-tuning."""
        return self.path / "checkpoints" / f"midway-{number}.safetensors"

    def selected_checkpoint(self) -> Path:
        if not (best := self.state().selected):
            raise UserError(f"the run in {self.path} has no checkpoint yet")
        return self.checkpoint(best.number)

    def prune(self, state: RunState) -> None:
        for played in state.rounds:
            self.midway(played.number).unlink(missing_ok=True)
        for played in state.rounds[: -_LATEST_KEPT[self.settings.tuning]]:
            if played is not state.selected:
                self.checkpoint(played.number).unlink(missing_ok=True)

    def pool(self, kind: str, number: int) -> list[Attempt]:
        """`kind` is `round` or `validation`. As much of it as has been sampled."""
        path = self._pool(kind, number)
        with _damage_named(path):
            lines = path.read_bytes().splitlines() if path.exists() else []
            return [Attempt.from_record(json.loads(line)) for line in lines]

    def save_pool(self, kind: str, number: int, attempts: Iterable[Attempt]) -> None:
        _write_lines(self._pool(kind, number), (each.record() for each in attempts))

    def cold_start_lessons(self) -> list[Lesson]:
        with _damage_named(self.cold_start):
            records = map(json.loads, self.cold_start.read_bytes().splitlines())
            return [((each["language"], each["spec"]), each["source"]) for each in records]

    def save_cold_start(self, lessons: Iterable[Lesson]) -> None:
        records = ({"language": n, "spec": spec, "source": s} for (n, spec), s in lessons)
        _write_lines(self.cold_start, records)

    def log(self, event: RunEvent) -> None:
        with self._events.open("a", encoding="utf-8") as log:
            log.write(json.dumps(to_record(event)) + "\n")

    def state(self, known: RunState | None = None) -> RunState:
        """Given a state from before, reads only what is new into it."""
        state = known or RunState()
        if self._events.exists():
            with self._events.open("rb") as log, _damage_named(self._events):
                log.seek(state.bytes_read)
                # The last line may still be being written, or have been cut short by a kill.
                for line in filter(lambda line: line.endswith(b"\n"), log):
                    state.take(from_record(json.loads(line)))
                    state.bytes_read += len(line)
        return state

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Makes this process the only trainer. The system ends the claim if the process dies."""
        with self._locked():
            for folder in ("checkpoints", "pools"):
                (self.path / folder).mkdir(exist_ok=True)
            for left_by_a_kill in self.path.rglob(".*.partial"):
                left_by_a_kill.unlink()
            with self._events.open("ab") as log:
                log.truncate(self.state().bytes_read)
            yield

    def is_claimed(self) -> bool:
        with suppress(OSError):
            try:
                with FileLock(self.path / _LOCK, blocking=False):
                    return False
            except Timeout:
                return True
        return False

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            # A watcher holds the lock for an instant each time that it looks.
            claim = FileLock(self.path / _LOCK).acquire(timeout=1)
        except Timeout:
            raise UserError(f"another trainer is already running in {self.path}") from None
        with claim:
            yield

    @property
    def _events(self) -> Path:
        return self.path / "events.jsonl"

    def _pool(self, kind: str, number: int) -> Path:
        return self.path / "pools" / f"{kind}-{number}.jsonl"


def _write_lines(path: Path, records: Iterable[Mapping[str, object]]) -> None:
    write_text(path, "".join(json.dumps(record) + "\n" for record in records))


@contextmanager
def _damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is damaged") from error
