"""Plain-text tables."""

from collections.abc import Sequence

from wcwidth import wcswidth

from kit.text import excerpt


def in_columns(rows: Sequence[Sequence[object]]) -> str:
    """The first column is set to the left, and the rest to the right."""
    cells = [[excerpt(str(cell).replace("\t", " "), 32) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    lines = []
    for first, *rest in cells:
        padded = [
            " " * (w - wcswidth(cell)) + cell for cell, w in zip(rest, widths[1:], strict=True)
        ]
        lines.append("  ".join([first + " " * (widths[0] - wcswidth(first)), *padded]).rstrip())
    return "\n".join(lines) + "\n"
