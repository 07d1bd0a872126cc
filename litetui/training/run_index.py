"""Remembers where runs are, so that the workbench can list them."""

import hashlib
import json
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from litetui.errors import UserError
from litetui.files import write_text
from litetui.places import home
from litetui.training.run_folder import RunFolder

FORMAT = 1


def new_run_path(languages: tuple[str, ...]) -> Path:
    stem = f"{'-'.join(languages)}-{datetime.now():%Y%m%d-%H%M}"
    paths = (home() / "runs" / (f"{stem}-{n}" if n > 1 else stem) for n in count(1))
    return next(path for path in paths if not path.exists())


def remember(run: RunFolder) -> None:
    # A file for each run, so that two trainers never write the same one.
    index = home() / "run-index"
    index.mkdir(parents=True, exist_ok=True)
    name = hashlib.sha256(bytes(run.path)).hexdigest()[:16]
    write_text(index / f"{name}.json", json.dumps({"format": FORMAT, "path": str(run.path)}))


def known_runs() -> list[RunFolder]:
    """The latest to have been started comes first. Runs that were moved or deleted are left out."""
    runs = []
    entries = (home() / "run-index").glob("*.json")
    for entry in sorted(entries, key=lambda path: path.stat().st_mtime, reverse=True):
        with suppress(UserError, OSError, ValueError, KeyError):
            runs.append(RunFolder.open(Path(json.loads(entry.read_bytes())["path"])))
    return runs


def finished_runs(language: str) -> list[RunFolder]:
    # The model is written last, and whole or not at all.
    return [r for r in known_runs() if language in r.settings.known_languages and r.model.exists()]
