"""A program being edited, and the file that it belongs to."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from litetui.files import MIB, language_of, read_text, write_source

# Well above the limit of a program, so that whatever was pasted and saved can be opened again.
MAX_DOCUMENT_BYTES = 16 * MIB


@dataclass(eq=False)
class Document:
    language: str
    name: str
    source: str = ""
    # None for an example or a generated program, until it is saved.
    path: Path | None = None
    # What could be had again without this document. None if nothing could.
    saved_source: str | None = None
    # The file as it was when it was last looked at.
    _stamp: object = "never"

    @classmethod
    def of_file(cls, path: Path) -> Self:
        """A file that does not exist yet is empty."""
        language, source = language_of(path), _text_of(path) or ""
        return cls(language, path.name, source, path.resolve(), source, _stamp_of(path))

    @classmethod
    def of_example(cls, path: Path) -> Self:
        source = _text_of(path) or ""
        return cls(language_of(path), path.name, source, None, source)

    @classmethod
    def generated(cls, language: str, source: str) -> Self:
        return cls(language, f"generated.{language}", source)

    @property
    def is_unsaved(self) -> bool:
        return self.source != self.saved_source

    def on_disk(self) -> str | None:
        return _text_of(self.path) if self.path else None

    def has_changed_on_disk(self) -> bool:
        """True once for each change."""
        if self.path is None:
            return False
        before, self._stamp = self._stamp, _stamp_of(self.path)
        return before != self._stamp and (self.on_disk() or "") != (self.saved_source or "")

    def would_overwrite(self, path: Path) -> bool:
        """Whether saving to `path` would lose something that this document never held."""
        if not path.exists():
            return False
        return path.resolve() != self.path or _text_of(path) not in (self.saved_source, self.source)

    def save(self, path: Path) -> None:
        write_source(path, self.source)
        self.name, self.path, self.saved_source = path.name, path.resolve(), self.source
        self._stamp = _stamp_of(path)


def _text_of(path: Path) -> str | None:
    return read_text(path, MAX_DOCUMENT_BYTES) if path.exists() else None


def _stamp_of(path: Path) -> object:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size, status.st_ino
