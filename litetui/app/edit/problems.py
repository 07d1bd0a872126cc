"""The list of findings. Choosing one goes to it."""

from textual.content import Content
from textual.widgets import OptionList

from kit import Diagnostic, SourceMap
from litetui.app.plain import plain


class Problems(OptionList):
    def __init__(self) -> None:
        super().__init__(compact=True)
        self.display = False
        # The row and column of each, from 0. None if it has no place.
        self.places: list[tuple[int, int] | None] = []
        self._shown: object = []

    def show(self, source: SourceMap, findings: list[Diagnostic]) -> None:
        located = [each.span and source.locate(each.span[0]) for each in findings]
        shown = [
            (at, f.code, f.message, f.help, f.severity)
            for at, f in zip(located, findings, strict=True)
        ]
        if shown != self._shown:
            self._shown, self.display = shown, bool(shown)
            self.places = [at and (at[0] - 1, at[1] - 1) for at in located]
            self.set_options(_line(*each) for each in shown)


def _line(
    at: tuple[int, int] | None, code: str, message: str, hint: str | None, severity: str
) -> Content:
    place = f"{at[0]}:{at[1]} " if at else ""
    return (
        plain(f"{place}{code} ", f"bold $text-{severity}")
        + plain(message)
        + plain(f"; {hint}" if hint else "", "dim")
    )
