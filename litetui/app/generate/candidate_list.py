"""The candidates, as they are written and then as they are ranked."""

from textual.content import Content
from textual.widgets import OptionList

from litetui.app.plain import plain
from litetui.editing.line_fuel import compact
from litetui.generation.candidates import MARKS, Candidate

# Only a candidate that met the user's check gets the tick and the green.
STYLES = {"checked": "bold $text-success", "unchecked": "$text-warning", "rejected": "$text-error"}
_NAMES = {"checked": "met check", "unchecked": "unchecked"}

# A verified candidate, or the text so far of one that is being written.
Entry = Candidate | str


class CandidateList(OptionList):
    BORDER_TITLE = "Candidates"

    def __init__(self) -> None:
        super().__init__(classes="framed")
        self.entries: list[Entry] = []

    @property
    def chosen(self) -> Entry | None:
        return None if self.highlighted is None else self.entries[self.highlighted]

    def show(self, entries: list[Entry], *, from_the_top: bool = False) -> None:
        kept = 0 if from_the_top else min(self.highlighted or 0, len(entries) - 1)
        self.highlighted, self.entries = None, entries
        self.set_options(map(_row, entries))
        self.highlighted = kept if entries else None


def _row(entry: Entry) -> Content:
    if isinstance(entry, str):
        return plain(f"… writing, {len(entry)} chars", "dim")
    fuel = entry.outcome.fuel_used
    label = plain(
        f"{MARKS[entry.status]} {_NAMES.get(entry.status, entry.rung):<9}", STYLES[entry.status]
    )
    votes = f"×{entry.agreeing}" if entry.agreeing else ""  # noqa: RUF001
    return label + plain(f"{votes:>3} " + ("" if fuel is None else f"fuel {compact(fuel)}"), "dim")
