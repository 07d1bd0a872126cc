"""Results go to stdout and all else to stderr. Neither ever carries a terminal escape."""

import json
import shutil
import sys
from typing import TextIO

from kit.text import printable


def result(text: str) -> None:
    _write(sys.stdout, text)


def result_json(value: object) -> None:
    print(json.dumps(value))


def chart_width() -> int:
    return min(max(shutil.get_terminal_size().columns, 40), 120) - 1


def notice(line: str) -> None:
    # In a terminal, what was printed before must appear before.
    sys.stdout.flush()
    _write(sys.stderr, line + "\n")


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    stream.write(printable(text).encode(encoding, "backslashreplace").decode(encoding))
