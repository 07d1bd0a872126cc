"""A program being edited, and the file that it belongs to."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from litetui.files import language_of, read_source, write_text


@dataclass(eq=False)
class Document:
    language: str
    name: str
    source: str = ""
    # None for an example or a generated program, until it is saved.
    path: Path | None = None
    # What could be had again without this document. None if nothing could.
    saved_source: str | None = None

    @classmethod
    def of_file(cls, path: Path) -> Self:
        """A file that does not exist yet is empty."""
        language = language_of(path)
        source = read_source(path) if path.exists() else ""
        return cls(language, path.name, source, path.resolve(), source)

    @classmethod
    def of_example(cls, path: Path) -> Self:
        source = read_source(path)
        return cls(language_of(path), path.name, source, None, source)

    @classmethod
    def generated(cls, language: str, source: str) -> Self:
        return cls(language, f"generated.{language}", source)

    @property
    def is_unsaved(self) -> bool:
        return self.source != self.saved_source

    def would_overwrite(self, path: Path) -> bool:
        """Whether saving to `path` would lose something that this document never held."""
        if not path.exists():
            return False
        return path.resolve() != self.path or read_source(path) != self.saved_source

    def save(self, path: Path) -> None:
        write_text(path, self.source)
        self.name, self.path, self.saved_source = path.name, path.resolve(), self.source
