"""The editor's own keys: completing, indenting and commenting."""

import textwrap
from collections.abc import Callable
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.document._document import Selection
from textual.strip import Strip

from languages.record import Language
from litetui.app.edit.marked_text import MarkedText
from litetui.app.keys import bindings
from litetui.app.surroundings import Surroundings
from litetui.editing.completion import Completion, completions, declared_names
from litetui.editing.indentation import indent_of, next_indent, shifted, toggled_comments

_MENU_ROWS, _MENU_WIDTH = 5, 44
_LETTERS_BEFORE_OFFERING = 2


class Editor(MarkedText):
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("editor"),
        Binding("shift+tab", "unindent", show=False),
    ]

    def __init__(self, language: Language, source: str, surroundings: Surroundings) -> None:
        self.offered: list[Completion] = []
        self._chosen, self._offered_at = 0, (0, 0)
        self._surroundings = surroundings
        super().__init__(language, source)

    def action_complete(self) -> None:
        self._offer(self._completions())

    def action_toggle_comment(self) -> None:
        self._change_lines(toggled_comments)

    def action_unindent(self) -> None:
        self._change_lines(lambda lines: shifted(lines, right=False))

    def watch_selection(self) -> None:
        if self.offered and self.cursor_location != self._offered_at:
            self._offer([])

    def on_blur(self) -> None:
        self._offer([])

    async def _on_key(self, event: events.Key) -> None:
        if (self.offered and self._steer_menu(event.key)) or self._type(event):
            event.stop()
            event.prevent_default()
            self._restart_blink()

    def render_line(self, y: int) -> Strip:
        """The menu is drawn over the text. As a widget, it would cost a layout on each key."""
        strip = super().render_line(y)
        if not self.offered:
            return strip
        width = min(_MENU_WIDTH, self.size.width)
        rows = self._menu_rows(width)
        cursor = self.cursor_screen_offset - self.content_region.offset
        has_room = cursor.y + len(rows) < self.size.height or cursor.y < len(rows)
        row = y - (cursor.y + 1 if has_room else cursor.y - len(rows))
        if not 0 <= row < len(rows):
            return strip
        left = max(0, min(cursor.x - self.offered[0].typed - 1, self.size.width - width))
        text, kind = rows[row]
        menu = Strip([Segment(f" {text}"[:width].ljust(width), self.style_of(kind))], width)
        return Strip.join(
            [strip.crop_extend(0, left, self.rich_style), menu, strip.crop(left + width)]
        )

    def _menu_rows(self, width: int) -> list[tuple[str, str]]:
        first = max(0, self._chosen - _MENU_ROWS + 1)
        shown = [*enumerate(self.offered)][first : first + _MENU_ROWS]
        rows = [
            (f"▸ {c.word}  (Tab)", "chosen") if n == self._chosen else (f"  {c.word}", "menu")
            for n, c in shown
        ]
        explained = textwrap.wrap(
            self.offered[self._chosen].help, max(width - 2, 1), max_lines=2, placeholder="…"
        )
        return rows + [(line, "menu") for line in explained]

    def _steer_menu(self, key: str) -> bool:
        if key in ("up", "down") and len(self.offered) > 1:
            self._chosen = (self._chosen + (1 if key == "down" else -1)) % len(self.offered)
            self.refresh()
        elif key == "tab" or (key == "enter" and self._chosen):
            chosen = self.offered[self._chosen]
            self.insert(chosen.word[chosen.typed :])
            self._offer([])
        elif key == "escape":
            self._offer([])
        else:
            return False
        return True

    def _type(self, event: events.Key) -> bool:
        (row, column), end = sorted(self.selection)
        before, after = self.document[row][:column], self.document[end[0]][end[1] :]
        if event.key == "enter":
            indent = next_indent(before)
            closing = (
                "\n" + indent_of(before)
                if indent != indent_of(before) and after.lstrip().startswith("}")
                else ""
            )
            self._replace_via_keyboard(f"\n{indent}{closing}", (row, column), end)
            self.move_cursor((row + 1, len(indent)))
        elif event.key == "tab" and end[0] > row:
            self._change_lines(lambda lines: shifted(lines, right=True))
        elif event.character == "}" and before.isspace():
            self._replace_via_keyboard(shifted([before], right=False)[0] + "}", (row, 0), end)
        elif event.is_printable and event.character and event.character.isidentifier():
            self._replace_via_keyboard(event.character, (row, column), end)
            found = [] if after[:1].isalnum() else self._completions()
            is_worthwhile = any(_LETTERS_BEFORE_OFFERING <= c.typed < len(c.word) for c in found)
            self._offer(found if is_worthwhile else [])
        else:
            return False
        return True

    def _completions(self) -> list[Completion]:
        row, column = self.cursor_location
        typed, hosted = self.document[row][:column], self._surroundings.hosted
        found = completions(self.source_language, typed, declared_names(self.text), hosted=hosted)
        return sorted(found, key=lambda each: each.typed != len(each.word))

    def _offer(self, offered: list[Completion]) -> None:
        if offered or self.offered:
            self.offered, self._chosen, self._offered_at = offered, 0, self.cursor_location
            self.refresh()

    def _change_lines(self, change: Callable[[list[str]], list[str]]) -> None:
        (first, column), (last, end_column) = sorted(self.selection)
        # A selection that ends at the very start of a line does not take that line in.
        last -= last > first and end_column == 0
        old = self.document.lines[first : last + 1]
        new, was_empty = change(old), self.selection.is_empty
        self.replace("\n".join(new), (first, 0), (last, len(old[-1])))
        cursor = Selection.cursor((first, max(0, column + len(new[0]) - len(old[0]))))
        self.selection = cursor if was_empty else Selection((first, 0), (last, len(new[-1])))
