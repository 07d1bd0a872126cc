"""Textual's text area, mended where it would alter text or crash."""

import re
from collections.abc import Sequence

from textual import events
from textual.document._document import Document, EditResult, Location, Selection
from textual.document._document_navigator import DocumentNavigator
from textual.document._edit import Edit
from textual.document._wrapped_document import WrappedDocument
from textual.widgets import TextArea

from litetui.app.typing_order import KeysInOrder

# Wrapping a longer text would hold up every resize.
MOST_WRAPPED = 200_000


class _Lines(str):
    """Python also breaks lines at form feeds and the like, which strings and comments may hold."""

    __slots__ = ()

    def splitlines(self, keepends: bool = False) -> list[str]:
        lines = re.split(r"\r\n|\n|\r\Z", self)
        return lines if lines[-1] else lines[:-1]


class _FaithfulDocument(Document):
    def replace_range(self, start: Location, end: Location, text: str) -> EditResult:
        return super().replace_range(start, end, _Lines(text))


class SoundTextArea(KeysInOrder, TextArea):
    _wrapped_at: tuple[object, int] | None = None

    def edit(self, edit: Edit) -> EditResult:
        if self.soft_wrap and len(self.text) + len(edit.text) > MOST_WRAPPED:
            self.soft_wrap = False
        result = super().edit(edit)
        self.text_changed()
        return result

    def text_changed(self) -> None:
        """Called at once, where the `Changed` message comes only after the next frame."""

    def replace_all(self, text: str) -> None:
        """As one step that can be undone, and with the cursor left where it was."""
        cursor = self.cursor_location
        self.history.checkpoint()
        self.selection = Selection.cursor((0, 0))
        self.replace(text, (0, 0), self.document.end)
        self.history.checkpoint()
        self.move_cursor(self.clamp_visitable(cursor))

    def _set_document(self, text: str, language: str | None) -> None:
        self.document = _FaithfulDocument(_Lines(text))
        self.wrapped_document = WrappedDocument(self.document, tab_width=self.indent_width)
        self.navigator = DocumentNavigator(self.wrapped_document)
        self.move_cursor((0, 0))
        self._rewrap_and_refresh_virtual_size()

    def _rewrap_and_refresh_virtual_size(self) -> None:
        # The height changes whenever problems come and go, and that needs no new wrapping.
        if self._wrapped_at != (self.document, self.wrap_width):
            self._wrapped_at = self.document, self.wrap_width
            super()._rewrap_and_refresh_virtual_size()

    async def _on_paste(self, event: events.Paste) -> None:
        # Terminals paste each line break as a CR. Textual goes on to call the base's handler.
        event.text = re.sub(r"\r\n?", "\n", event.text)

    def _undo_batch(self, edits: Sequence[Edit]) -> None:
        self._step_aside(edits)
        super()._undo_batch(edits)
        self.text_changed()

    def _redo_batch(self, edits: Sequence[Edit]) -> None:
        self._step_aside(edits)
        super()._redo_batch(edits)
        self.text_changed()

    def _step_aside(self, edits: Sequence[Edit]) -> None:
        """Textual scrolls to the cursor before it moves it, and raises if that line has gone."""
        self.selection = Selection.cursor(min(edit.top for edit in edits))
