"""What reading has to tell the user. A bad row is refused here, or on request dropped."""

from collections import defaultdict
from collections.abc import Callable
from typing import Protocol

from litetui.candles.frames import pl
from litetui.errors import UserError

_MOST_CAUSES, _MOST_LINES = 10, 50


class File(Protocol):
    name: str
    unit: str


class Remarks:
    def __init__(self, *, drop_bad_rows: bool) -> None:
        self._drop_bad_rows = drop_bad_rows
        self._notices: list[str] = []
        self._causes_given = 0
        # By file, its word for a row, and what was done to them.
        self._left_out: defaultdict[tuple[str, str, str], list[int]] = defaultdict(list)

    def add(self, notice: str) -> None:
        self._notices.append(notice)

    def skipped(self, file: File, lines: pl.Series) -> None:
        self._left_out[file.name, file.unit, "skipped, for having no prices"] += lines.to_list()

    def without(
        self, file: File, rows: pl.DataFrame, is_bad: pl.Series, cause: Callable[[int], str]
    ) -> pl.DataFrame:
        """`rows` less the bad ones. `cause` explains one of them, given its index."""
        bad = is_bad.arg_true()
        if bad.is_empty():
            return rows
        for index in bad.head(max(0, _MOST_CAUSES - self._causes_given)):
            fault = f"{file.name}, {file.unit} {rows['line'][index]}: {cause(index)}"
            if not self._drop_bad_rows:
                raise UserError(f"{fault} (--drop-bad-rows leaves such rows out)")
            self._causes_given += 1
            self.add(f"dropped {fault}")
        self._left_out[file.name, file.unit, "dropped as bad"] += rows["line"][bad].to_list()
        return rows.filter(~is_bad)

    def notices(self) -> list[str]:
        totals = [
            f"{name}: {len(lines):,} row(s) {fate}: {unit} {_listed(sorted(lines))}"
            for (name, unit, fate), lines in self._left_out.items()
            if lines
        ]
        return totals + self._notices


def _listed(lines: list[int]) -> str:
    return ", ".join(map(str, lines[:_MOST_LINES])) + ", …" * (len(lines) > _MOST_LINES)
