"""Reading users' files, and writing ours so that none is ever half written."""

import os
import shutil
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

import languages
from litetui.errors import UserError, describe

MIB = 1 << 20
STDIN = "-"


def display_name(path: str | Path) -> str:
    return "<stdin>" if str(path) == STDIN else str(path)


@contextmanager
def opened(path: str | Path) -> Iterator[BinaryIO]:
    try:
        file = nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise UserError(f"cannot read {describe(error)}") from error
    with file as content:
        yield content


def decoded(content: bytes, name: str, first_line: int = 1) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + error.object.count(b"\n", 0, error.start)
        raise UserError(f"{name}, line {line}: this is not UTF-8 text; save it as UTF-8") from error


def read_text(path: str | Path, limit: int) -> str:
    """UTF-8 text of at most `limit` bytes, with its LF or CRLF line endings as they are."""
    name = display_name(path)
    with opened(path) as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise UserError(f"{name} is larger than the limit of {limit // MIB:,} MiB")
    text = decoded(content, name)
    # With only CRs, the first `//` comment would swallow the whole program.
    return text if "\n" in text else text.replace("\r", "\n")


def read_source(path: str | Path) -> str:
    from kit import MAX_SOURCE_BYTES

    return read_text(path, MAX_SOURCE_BYTES)


def language_of(path: str | Path) -> str:
    name = Path(path).suffix[1:].lower()
    if name not in languages.NAMES:
        endings = ", ".join(f".{each}" for each in languages.NAMES)
        raise UserError(f"cannot tell the language of {display_name(path)}: use one of {endings}")
    return name


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file, which takes the place and permissions of `path` once the block succeeds."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        # A pipe or a device, such as /dev/null, must never be replaced.
        yield path
        return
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


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_source(path: Path, source: str) -> None:
    """Keeps what `read_source` hides of the file that it replaces: a mark of UTF-8, or bare CRs."""
    old = path.read_bytes()[: 2 * MIB] if path.is_file() else b""
    if b"\r" in old and b"\n" not in old:
        source = source.replace("\r\n", "\n").replace("\n", "\r")
    write_bytes(
        path, source.encode("utf-8-sig" if old.startswith(BOM_UTF8) else "utf-8", "replace")
    )


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())
