"""Reading users' files, and writing ours so that none is ever half written."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import languages
from litetui.errors import UserError, describe

MIB = 1 << 20
STDIN = "-"


def display_name(path: str | Path) -> str:
    return "<stdin>" if str(path) == STDIN else str(path)


def read_text(path: str | Path, limit: int) -> str:
    """UTF-8 text of at most `limit` bytes, with its LF or CRLF line endings as they are."""
    name = display_name(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb") as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise UserError(f"{name} is larger than the limit of {limit // MIB:,} MiB")
        text = content.decode("utf-8-sig")
        # With only CRs, the first `//` comment would swallow the whole program.
        return text if "\n" in text else text.replace("\r", "\n")
    except OSError as error:
        raise UserError(f"cannot read {describe(error)}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{name}, line {line}: this is not UTF-8 text; save it as UTF-8") from error


def read_source(path: str | Path) -> str:
    from kit import MAX_SOURCE_BYTES

    return read_text(path, MAX_SOURCE_BYTES)


def language_of(path: str | Path) -> str:
    name = Path(path).suffix[1:].lower()
    if name not in languages.NAMES:
        endings = ", ".join(f".{each}" for each in languages.NAMES)
        raise UserError(f"cannot tell the language of {display_name(path)}: use one of {endings}")
    return name


def read_json_lines(path: str | Path, limit: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object, with its place for use in messages. Blank lines are skipped."""
    for number, line in enumerate(read_text(path, limit).split("\n"), 1):
        if not line.strip():
            continue
        place = f"{display_name(path)}, line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else "too large or deep"
            raise UserError(f"{place}: expected one JSON object on each line ({reason})") from error
        if not isinstance(record, dict):
            raise UserError(f"{place}: expected one JSON object on each line")
        yield place, record


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file, which takes the place and permissions of `path` once the block succeeds."""
    path = path.resolve()
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        scratch.touch()
        if path.exists():
            shutil.copymode(path, scratch)
        yield scratch
        with scratch.open("rb") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())
