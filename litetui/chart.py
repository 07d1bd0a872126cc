"""Draws amounts of money over time as text, for the command line and the app alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from languages.backtestlite import Market

Integers = NDArray[np.int64]
# Text, and what it is: "axis", "line", "dotted", "long", "short" or "exit".
Cell = tuple[str, str]

LEGEND = "▲ long ▼ short • exit"
# A Braille character is 2 dots wide and 4 high, and each dot is one bit.
_BRAILLE, _DOT_BITS = 0x2800, np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_FEWEST_COLUMNS = 4


@dataclass(frozen=True)
class Chart:
    market: Market
    line: Integers
    dotted: Integers | None = None
    # The first held-out bar.
    boundary: int | None = None
    # A report's log.
    trades: NDArray[np.void] | None = None

    def text(self, width: int, height: int = 10) -> str:
        rows = self.draw(width, height)
        return "".join("".join(text for text, _ in row).rstrip() + "\n" for row in rows)

    def draw(self, width: int, height: int, margin: int = 0) -> list[list[Cell]]:
        """`height` rows of plot, then the axis and its times."""
        curves = [self.line] if self.dotted is None else [self.line, self.dotted]
        low = min(int(curve.min()) for curve in curves)
        high = max(low + 1, *(int(curve.max()) for curve in curves))

        def level(values: Integers) -> Integers:
            share = (high - values.astype(np.float64)) / (high - low)
            return np.rint(share * (4 * height - 1)).astype(np.int64)

        labels = {level(np.array(0)).item() // 4: "0"} if low < 0 < high else {}
        labels |= {0: self._label(high, high - low), height - 1: self._label(low, high - low)}
        margin = max(margin, *map(len, labels.values()))
        columns, bars = max(width - margin - 1, _FEWEST_COLUMNS), len(self.line)
        starts = np.arange(2 * columns) * bars // (2 * columns)
        # Each column spans all that happened in it, so that no peak or trough is lost.
        following = self.line[np.append(starts[1:], -1)]
        tops = level(np.maximum(np.maximum.reduceat(self.line, starts), following))
        bottoms = level(np.minimum(np.minimum.reduceat(self.line, starts), following))
        heights = np.arange(4 * height)[:, None]

        grid: list[list[Cell]] = [[(" ", "axis")] * columns for _ in range(height)]
        at = None if self.boundary is None else self.boundary * columns // bars
        for row in grid if at is not None else ():
            row[at or 0] = "┊", "axis"
        if self.dotted is not None:
            _paint(
                grid,
                (heights == level(self.dotted[starts])) & (np.arange(2 * columns) % 2 == 0),
                "dotted",
            )
        _paint(grid, (heights >= tops) & (heights <= bottoms), "line")
        if self.trades is not None:
            self._mark(grid, tops.reshape(-1, 2).min(1) // 4, bottoms.reshape(-1, 2).max(1) // 4)
        rows = [[(f"{labels.get(n, ''):>{margin}}│", "axis"), *row] for n, row in enumerate(grid)]
        return rows + [[(" " * margin + text, "axis")] for text in self._footing(columns, at)]

    def _label(self, ticks: int, extent: int) -> str:
        text = self.market.money(ticks)
        return text.partition(".")[0] if extent >= 100 * 10**self.market.price_decimals else text

    def _mark(self, grid: list[list[Cell]], tops: Integers, bottoms: Integers) -> None:
        """Beside the line, so that a busy strategy does not hide it."""
        assert self.trades is not None
        trades = self.trades
        marks: Sequence[tuple[Integers, Cell]] = (
            (trades["exit_bar"], ("•", "exit")),
            (trades["entry_bar"][trades["side"] < 0], ("▼", "short")),
            (trades["entry_bar"][trades["side"] > 0], ("▲", "long")),
        )
        for bars, cell in marks:
            for column in np.flatnonzero(np.bincount(bars * len(tops) // len(self.line))):
                rows = [tops[column] - 1, bottoms[column] + 1][:: -1 if cell[1] == "long" else 1]
                grid[next((row for row in rows if 0 <= row < len(grid)), 0)][column] = cell

    def _footing(self, columns: int, boundary: int | None) -> list[str]:
        axis = "─" * columns
        if boundary is not None:
            axis = (axis[:boundary] + "┴held out" + axis)[:columns]
        first, last = self.market.when(0), self.market.when(len(self.line) - 1)
        if len(first + last) >= columns:
            first, last = first[:10], last[:10]
        return ["└" + axis, " " + (first + " " + last.rjust(columns - len(first) - 1))[:columns]]


def _paint(grid: list[list[Cell]], dots: NDArray[np.bool_], role: str) -> None:
    cells = np.einsum("ayxb,yb->ax", dots.reshape(len(grid), 4, -1, 2).astype(int), _DOT_BITS)
    for row, column in np.argwhere(cells).tolist():
        grid[row][column] = chr(_BRAILLE + cells[row, column]), role
