"""Keeps unsaved work on disk, so that it outlives a crash or a closed terminal.

Each running app has a file of its own, and holds a lock on it. The system ends the lock when the
app dies, and only then can another take over the file.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from uuid import uuid4

from filelock import FileLock, Timeout

import languages
from litetui.editing.document import Document
from litetui.files import write_text
from litetui.places import home

FORMAT = 1


class Recovery:
    def __init__(self) -> None:
        self._folder = home() / "recovery"
        self._path = self._folder / f"{uuid4().hex}.json"
        self._lock = _lock_for(self._path)
        self._kept: list[dict[str, str | None]] = []
        self._one_writer = Lock()

    def take_over(self) -> list[Document]:
        """The unsaved documents of apps that are gone. They are safe here before they go there."""
        documents: list[Document] = []
        for path in sorted(self._folder.glob("*.json")):
            # What cannot be read, such as a later version's file, is left as it is.
            with suppress(Timeout, OSError, ValueError, KeyError, TypeError), _lock_for(path):
                documents += _documents_in(path)
                self.keep(documents)
                path.unlink()
                path.with_suffix(".lock").unlink(missing_ok=True)
        return documents

    def keep(self, documents: Iterable[Document]) -> None:
        """Replaces what is kept. Safe to call from any thread."""
        with self._one_writer:
            records = [_record(each) for each in documents if each.is_unsaved]
            if records == self._kept:
                return
            if records:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._lock.is_locked:
                    self._lock.acquire()
                write_text(self._path, json.dumps({"format": FORMAT, "documents": records}))
            else:
                self._path.unlink(missing_ok=True)
            self._kept = records

    def close(self) -> None:
        self._lock.release()
        if not self._kept:
            with suppress(OSError):
                self._path.with_suffix(".lock").unlink()


def _lock_for(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False)


def _record(document: Document) -> dict[str, str | None]:
    return {
        "language": document.language,
        "name": document.name,
        "source": document.source,
        "path": str(document.path) if document.path else None,
        "saved_source": document.saved_source,
    }


def _documents_in(path: Path) -> list[Document]:
    stored = json.loads(path.read_bytes())
    records = stored["documents"]
    if stored["format"] != FORMAT or any(
        each["language"] not in languages.NAMES for each in records
    ):
        raise ValueError("not of this version")
    return [Document(**each | {"path": each["path"] and Path(each["path"])}) for each in records]
