"""Shows a diagnostic under its line of source, with carets."""

import re
from bisect import bisect_right

from wcwidth import wcswidth

from kit.diagnostics import Diagnostic, Span
from kit.text import printable

_TAB = "    "
# A long line is cut down to this many characters on each side of the span's start.
_REACH = 60


class SourceMap:
    """Turns character offsets in one source into lines, columns and snippets."""

    def __init__(self, source: str, name: str = "<source>") -> None:
        self.source = source
        self.name = name
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", source))]

    def line_of(self, offset: int) -> int:
        """Counted from 1."""
        return bisect_right(self._line_starts, offset)

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of `offset`, both counted from 1."""
        line = self.line_of(offset)
        return line, offset - self._line_starts[line - 1] + 1

    def render(self, diagnostic: Diagnostic) -> str:
        """The whole report, as plain text that is safe for a terminal."""
        if diagnostic.span is None:
            lines = [str(diagnostic), f" --> {self.name}"]
        else:
            line, column = self.locate(diagnostic.span[0])
            text, carets = self._underline(diagnostic.span, line)
            margin = " " * len(str(line))
            lines = [
                str(diagnostic),
                f"{margin}--> {self.name}:{line}:{column}",
                f"{line} | {text}",
                f"{margin} | {carets}",
            ]
        if diagnostic.help:
            lines.append(f"help: {diagnostic.help}")
        return printable("\n".join(lines))

    def _underline(self, span: Span, line: int) -> tuple[str, str]:
        start, end = span
        first = self._line_starts[line - 1]
        is_last = line == len(self._line_starts)
        last = len(self.source) if is_last else self._line_starts[line] - 1
        if self.source.endswith("\r", first, last):
            last -= 1
        left, right = max(first, start - _REACH), min(last, start + _REACH)
        before = ("…" if left > first else "") + _shown(self.source[left : min(start, right)])
        marked = _shown(self.source[start : min(end, right)])
        after = _shown(self.source[end:right]) + ("…" if right < last else "")
        return before + marked + after, " " * wcswidth(before) + "^" * max(1, wcswidth(marked))


def _shown(text: str) -> str:
    # Tabs become spaces, so the carets line up whatever the terminal's tab stops are.
    return printable(text).replace("\t", _TAB)
