"""Opens a candle file by what it holds, whatever its name: an archive, a table or text."""

import gzip
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, cast

import charset_normalizer

from litetui.candles.delimited import Delimited
from litetui.candles.sheet import Sheet
from litetui.candles.structured import json_sheet, table_sheet
from litetui.errors import UserError
from litetui.files import MIB, STDIN, display_name, opened

CHECKSUM_ENDING = ".CHECKSUM"
_SNIFFED_BYTES = 1 << 16
_TABLE_MARKS = (b"PAR1", b"ARROW1")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_MOST_RECODED = 512 * MIB
_JSON = re.compile(rb"(\xef\xbb\xbf)?\s*(\{|\[\s*[][{])")
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError)


def matches_checksum(content: bytes, published: bytes) -> bool:
    """`published` starts with a SHA-256 in hex."""
    return published.lower().split()[:1] == [hashlib.sha256(content).hexdigest().encode()]


@contextmanager
def open_sheet(path: str) -> Iterator[Sheet]:
    name = display_name(path)
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(opened(path))
        if path == STDIN or not file.seekable():
            file = io.BytesIO(file.read())
        if (checksum := Path(path + CHECKSUM_ENDING)).is_file():
            if not matches_checksum(file.read(), checksum.read_bytes()):
                raise UserError(f"{name} does not match {checksum.name}: download it again")
            file.seek(0)
        try:
            yield _sheet(_unpacked(file, name, stack), name)
        except _DAMAGE as error:
            raise UserError(f"{name} is a damaged or unsupported archive ({error})") from error


def _unpacked(file: IO[bytes], name: str, stack: ExitStack) -> IO[bytes]:
    start = _start(file)
    if start.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=file)))
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise _workbook(name)
    if not start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return file
    archive = stack.enter_context(zipfile.ZipFile(file))
    if {"[Content_Types].xml", "content.xml"} & {*archive.namelist()}:
        raise _workbook(name)
    # macOS adds hidden files to each archive that it makes.
    members = [
        each
        for each in archive.infolist()
        if not (each.is_dir() or PurePosixPath(each.filename).name.startswith("."))
    ]
    if len(members) != 1:
        raise UserError(f"{name} holds {len(members)} files: unzip it, and name those you want")
    if members[0].flag_bits & 1:
        raise UserError(f"{name} needs a password: unzip it first")
    return stack.enter_context(archive.open(members[0]))


def _sheet(file: IO[bytes], name: str) -> Sheet:
    start = _start(file)
    if start.startswith(_TABLE_MARKS):
        return table_sheet(file, name, is_parquet=start.startswith(_TABLE_MARKS[0]))
    likeliest = charset_normalizer.from_bytes(start, cp_isolation=_ENCODINGS).best()
    encoding = likeliest.encoding if likeliest else _ENCODINGS[0]
    if encoding != _ENCODINGS[0] or (b"\r" in start and b"\n" not in start):
        text = io.TextIOWrapper(file, encoding, "replace").read(_MOST_RECODED + 1)
        if len(text) > _MOST_RECODED:
            raise UserError(f"{name} is too large to convert: save it as UTF-8")
        file = io.BytesIO(text.encode())
    return json_sheet(file, name) if _JSON.match(_start(file)) else Delimited(file, name)


def _start(file: IO[bytes]) -> bytes:
    start = file.read(_SNIFFED_BYTES)
    file.seek(0)
    return start


def _workbook(name: str) -> UserError:
    return UserError(f"{name} is a spreadsheet workbook: save it as CSV")
