"""Draws the text with its colours, findings and matches, and the fuel profile in the gutter."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.cache import LRUCache
from textual.strip import Strip

from kit import Diagnostic, SourceMap, printable
from languages.record import Language
from litetui.app.edit.colouring import KINDS, coloured, comment_depths
from litetui.app.edit.text_area import MOST_WRAPPED, SoundTextArea
from litetui.editing.line_fuel import compact

_FUEL_CELLS = 4
_LONGEST_UNDERLINE = 20
_SIGNS = {"error": "✗", "warning": "!"}
# A line is hot if it burns this share of all the fuel.
_HOT = 0.2


class MarkedText(SoundTextArea):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"editor--{kind}"
        for kind in (*KINDS.values(), *_SIGNS, "match", "idle", "fuel", "hot", "menu", "chosen")
    }

    def __init__(self, language: Language, source: str) -> None:
        self.source_language = language
        # By line: each finding's severity, and its first and last column there.
        self.underlines: dict[int, list[tuple[str, int, int]]] = {}
        self.line_fuel: Mapping[int, int] = {}
        self._hot_fuel = 0.0
        self._sought: re.Pattern[str] | None = None
        self._comment_depths: dict[int, int] | None = None
        self._styles_by_kind: dict[str, Style] = {}
        self._drawn: LRUCache[object, Strip] = LRUCache(512)
        self.after_change: Callable[[], None] = lambda: None
        wraps = len(source) <= MOST_WRAPPED
        super().__init__(source, soft_wrap=wraps, show_line_numbers=True, tab_behavior="indent")
        self.indent_width = 2
        # Its style would paint over the colours of the very line that is being typed.
        self.highlight_cursor_line = False

    @property
    def gutter_width(self) -> int:
        return max(2, len(str(self.document.line_count))) + _FUEL_CELLS + 2

    def show_findings(self, source: SourceMap, findings: Iterable[Diagnostic]) -> None:
        underlines: dict[int, list[tuple[str, int, int]]] = {}
        for severity, span in [(each.severity, each.span) for each in findings if each.span]:
            (first, start), (last, end) = map(source.locate, span)
            for line in range(first, min(last, first + _LONGEST_UNDERLINE) + 1):
                columns = start - 1 if line == first else 0, end - 1 if line == last else 10**9
                underlines.setdefault(line - 1, []).append((severity, *columns))
        if underlines != self.underlines:
            self.underlines = underlines
            self._redraw()

    def show_fuel(self, line_fuel: Mapping[int, int]) -> None:
        self.line_fuel, self._hot_fuel = line_fuel, _HOT * sum(line_fuel.values())
        self._redraw()

    def show_matches(self, pattern: re.Pattern[str] | None) -> None:
        self._sought = pattern
        self._redraw()

    def text_changed(self) -> None:
        # The results were of other text.
        self.underlines, self.line_fuel, self._comment_depths = {}, {}, None
        self._redraw()
        self.after_change()

    def notify_style_update(self) -> None:
        self._styles_by_kind.clear()
        self._drawn.clear()
        super().notify_style_update()

    def style_of(self, kind: str) -> Style:
        if kind not in self._styles_by_kind:
            style = self.get_component_rich_style(f"editor--{kind}")
            has_background = kind in ("match", "menu", "chosen")
            self._styles_by_kind[kind] = (
                style if has_background else style.without_color + Style(color=style.color)
            )
        return self._styles_by_kind[kind]

    def get_line(self, line_index: int) -> Text:
        line, depth, is_idle, underlines = self._looks_of(line_index)
        line = printable(line)
        text = Text(line, end="", no_wrap=True)
        marks = (
            [("idle", 0, len(line))]
            if is_idle
            else [*coloured(self.source_language.name, line, depth)]
        )
        marks += underlines
        if self._sought:
            marks += [("match", *found.span()) for found in self._sought.finditer(line, 0, 2000)]
        for kind, start, end in marks:
            text.stylize(self.style_of(kind), start, end)
        return text

    def render_line(self, y: int) -> Strip:
        rows, row = self.wrapped_document._offset_to_line_info, y + self.scroll_offset.y
        if row >= len(rows):
            return Strip.blank(self.size.width, self.rich_style)
        line, section = rows[row]
        (first, _), (last, _) = sorted(self.selection)
        if first <= line <= last or line == (self._matching_bracket_location or [-1])[0]:
            return self._with_gutter(super().render_line(y), line, section)
        # Textual's own cache goes by row, and so is lost with each edit. This one goes by content.
        fuel = self.line_fuel.get(line)
        gutter = self.gutter_width, line, section, fuel, (fuel or 0) >= self._hot_fuel
        key = (
            self._looks_of(line),
            gutter,
            self._sought,
            self.size.width,
            self.wrap_width,
            self.scroll_offset.x,
        )
        if key not in self._drawn:
            self._drawn[key] = self._with_gutter(self._render_line(y), line, section)
        return self._drawn[key]

    def _looks_of(self, line: int) -> tuple[str, int, bool, tuple[tuple[str, int, int], ...]]:
        if self._comment_depths is None:
            self._comment_depths = comment_depths(self.text)
        depth, is_idle = self._comment_depths.get(line, 0), self.line_fuel.get(line) == 0
        return self.document.get_line(line), depth, is_idle, (*self.underlines.get(line, ()),)

    def _with_gutter(self, strip: Strip, line: int, section: int) -> Strip:
        if section:
            return strip
        fuel, base = self.line_fuel.get(line), self.rich_style
        amount = "" if fuel is None else compact(fuel) if fuel else "·"
        worst = min((severity for severity, _, _ in self.underlines.get(line, ())), default=None)
        gutter = [
            Segment(
                f"{line + 1:>{self.gutter_width - _FUEL_CELLS - 2}}", base + self.style_of("idle")
            ),
            Segment(
                _SIGNS.get(worst or "", " "),
                base + Style(color=self.style_of(worst or "idle").color),
            ),
            Segment(
                f"{amount:>{_FUEL_CELLS}} ",
                base + self.style_of("hot" if fuel and fuel >= self._hot_fuel else "fuel"),
            ),
        ]
        return Strip.join([Strip(gutter, self.gutter_width), strip.crop(self.gutter_width)])

    def _redraw(self) -> None:
        # The cache of drawn lines knows nothing of our styles.
        self._line_cache.clear()
        self.refresh()
