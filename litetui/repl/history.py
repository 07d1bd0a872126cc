"""What was entered before, shared by both front ends and by all running copies."""

import json
import os
from contextlib import suppress

from litetui.places import home

FORMAT = 1
_BYTES_READ, _LONGEST_ENTRY = 1 << 20, 20_000


class History:
    """A history that cannot be read or written is no reason to stop."""

    def __init__(self, language: str) -> None:
        self._path = home() / "history" / f"{language}.jsonl"

    def entries(self) -> list[str]:
        """The oldest first."""
        entries = []
        with suppress(OSError), self._path.open("rb") as file:
            file.seek(max(0, self._path.stat().st_size - _BYTES_READ))
            for line in file:
                with suppress(ValueError, KeyError, TypeError):
                    entries.append(str(json.loads(line)["entry"]))
        return entries

    def add(self, entry: str) -> None:
        if len(entry) > _LONGEST_ENTRY:
            return
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with open(
                self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)
            ) as file:
                file.write(json.dumps({"format": FORMAT, "entry": entry}).encode() + b"\n")
