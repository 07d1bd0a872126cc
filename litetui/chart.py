"""Draws amounts of money over time, as text."""

import shutil
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from languages.backtestlite import Market

_HEIGHT, _NARROWEST, _WIDEST = 10, 40, 120
# A Braille character is 2 dots wide and 4 high, and each dot is one bit.
_BRAILLE, _DOT_BITS = 0x2800, np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])


def chart(market: Market, curves: Mapping[str, NDArray[np.int64]], mark: int | None = None) -> str:
    """The first curve is a line, and a second is dotted. `mark` is the first held-out bar."""
    low = min(int(curve.min()) for curve in curves.values())
    high = max(low + 1, *(int(curve.max()) for curve in curves.values()))
    labels = {0: market.money(high), _HEIGHT - 1: market.money(low)}
    if low < 0 < high:
        labels.setdefault(round(high / (high - low) * (4 * _HEIGHT - 1)) // 4, "0")
    margin = max(map(len, labels.values()))
    width = min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST) - margin - 3
    bars = len(market.series)
    starts = np.arange(2 * width) * bars // (2 * width)

    dots, heights = np.zeros((4 * _HEIGHT, 2 * width), bool), np.arange(4 * _HEIGHT)[:, None]
    for number, curve in enumerate(curves.values()):
        levels = np.rint((high - curve.astype(np.float64)) / (high - low) * (4 * _HEIGHT - 1))
        if number:
            dots[levels[starts[::3]].astype(int), np.arange(0, 2 * width, 3)] = True
        else:
            # Each column spans all that happened in it, so that no peak or trough is lost.
            following = levels[np.append(starts[1:], -1)]
            top = np.minimum(np.minimum.reduceat(levels, starts), following)
            dots |= (heights >= top) & (
                heights <= np.maximum(np.maximum.reduceat(levels, starts), following)
            )
    cells = np.einsum("ayxb,yb->ax", dots.reshape(_HEIGHT, 4, width, 2).astype(int), _DOT_BITS)
    lines = [
        f"{labels.get(row, ''):>{margin}} │"
        + "".join(chr(_BRAILLE + c) if c else " " for c in cells[row]).rstrip()
        for row in range(_HEIGHT)
    ]
    axis = "─" * width
    if mark is not None:
        at = mark * width // bars
        axis = (axis[:at] + "┴ held out " + axis)[:width]
    first, last = market.when(0), market.when(bars - 1)
    legend = ", and dotted, ".join(curves)
    ends = first + last.rjust(max(width - len(first), len(last) + 1))
    return "\n".join([legend, *lines, f"{'':>{margin}} └{axis}", f"{'':>{margin}}  {ends}", ""])
