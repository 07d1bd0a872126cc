"""Any number of lines, of which only those on screen are ever made."""

from collections.abc import Callable

from rich.segment import Segment
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from kit import printable


class Lines(ScrollView, can_focus=True):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.line_at: Callable[[int], str] = str

    def show(self, count: int, line_at: Callable[[int], str], width: int = 0) -> None:
        self.line_at = line_at
        if self.virtual_size.height != count:
            self.virtual_size = Size(width, count)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        text = printable(self.line_at(top + y)) if top + y < self.virtual_size.height else ""
        style = self.rich_style
        return Strip([Segment(text, style)]).crop_extend(left, left + self.size.width, style)
