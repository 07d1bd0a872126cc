"""Finds text in the editor. Small letters match capitals too."""

import re
from bisect import bisect_left
from itertools import islice
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.document._document import Selection
from textual.widgets import Input

from litetui.app.edit.editor import Editor
from litetui.app.typing_order import LineField

_MOST_MATCHES = 10_000


class FindBar(LineField):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,down", "go(1)", "Next"),
        Binding("up", "go(-1)", "Previous"),
        Binding("escape", "close", "Close"),
    ]

    def __init__(self, editor: Editor) -> None:
        super().__init__(placeholder="find")
        self._editor = editor

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.action_go(0)

    def action_go(self, step: int) -> None:
        editor, flags = self._editor, re.IGNORECASE if self.value.islower() else 0
        pattern = re.compile(re.escape(self.value), flags) if self.value else None
        editor.show_matches(pattern)
        lines = enumerate(editor.document.lines)
        found = (
            ((row, *m.span()) for row, line in lines for m in pattern.finditer(line))
            if pattern
            else ()
        )
        matches = [*islice(found, _MOST_MATCHES)]
        if not matches:
            self.border_subtitle = "no match" if pattern else ""
            return
        here = min(editor.selection)
        index = bisect_left(matches, here)
        is_on_one = (
            index < len(matches) and matches[index][:2] == here and not editor.selection.is_empty
        )
        index = (index + (step if is_on_one else min(step, 0))) % len(matches)
        row, start, end = matches[index]
        editor.selection = Selection((row, start), (row, end))
        self.border_subtitle = f"{index + 1:,} of {len(matches):,}" + "+" * (
            len(matches) == _MOST_MATCHES
        )

    def action_close(self) -> None:
        self._editor.show_matches(None)
        self._editor.focus()
        self.display = False
