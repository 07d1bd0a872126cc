"""Asks for a file's name, and lists the files that it could be."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from litetui.app.plain import plain
from litetui.app.typing_order import LineField

_MOST_SEARCHED, _MOST_LISTED = 20_000, 200


class FileField(Vertical):
    """Typing narrows the list. Up and Down choose from it, and Tab takes the choice."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("tab", "take", show=False),
    ]

    def __init__(self, endings: Sequence[str], text: str = "", extras: Sequence[str] = ()) -> None:
        super().__init__()
        self._endings, self._extras = tuple(endings), extras
        self.input, self._list = LineField(text, compact=True), OptionList(compact=True)
        self._list.can_focus = False
        self._names: list[str] = []

    @property
    def value(self) -> str:
        # Not Path.expanduser, which raises for a name such as ~draft.
        return os.path.expanduser(self.input.value.strip())  # noqa: PTH111

    def compose(self) -> ComposeResult:
        yield self.input
        yield self._list

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        folder, start = os.path.split(self.value)
        names = []
        with suppress(OSError, ValueError), os.scandir(folder or ".") as entries:
            for entry in islice(entries, _MOST_SEARCHED):
                is_wanted = entry.is_dir() or entry.name.lower().endswith(self._endings)
                if is_wanted and entry.name.startswith(start) and (start or entry.name[0] != "."):
                    names.append(os.path.join(folder, entry.name) + "/" * entry.is_dir())  # noqa: PTH118
        names.sort(key=lambda name: (name.endswith("/"), name))
        self._names = names[:_MOST_LISTED] + [each for each in self._extras if self.value in each]
        self._list.set_options(map(plain, self._names))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._take() and self.input.value.endswith("/"):
            event.stop()

    async def on_option_list_option_selected(self) -> None:
        await self.input.action_submit()

    def action_move(self, step: int) -> None:
        (self._list.action_cursor_down if step > 0 else self._list.action_cursor_up)()

    def action_take(self) -> None:
        if len(self._names) == 1 and self._names[0] != self.value:
            self._list.highlighted = 0
        if not self._take():
            self.screen.focus_next()

    def _take(self) -> bool:
        if (chosen := self._list.highlighted) is not None:
            self.input.value, self._list.highlighted = self._names[chosen], None
            self.input.action_end()
        return chosen is not None


class AskFile(ModalScreen[str | None]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss(None)", "Cancel")]

    def __init__(self, question: str, field: FileField) -> None:
        super().__init__()
        self._question, self._field = question, field

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(plain(self._question))
            yield self._field

    def on_input_submitted(self) -> None:
        self.dismiss(self._field.value)
