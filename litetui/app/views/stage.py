"""An app's screen as real widgets, for the editor and for previews of candidates."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from textual.containers import HorizontalGroup, ScrollableContainer, VerticalGroup
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Input, Static

from kit import printable
from languages import applite
from litetui.app.plain import plain
from litetui.app.typing_order import LineField

# An app may have 100,000 widgets, and the screen would stall long before that.
MOST_WIDGETS, _DEEPEST_BOX = 300, 12


class Stage(ScrollableContainer, can_focus=False):
    @dataclass
    class Acted(Message):
        event: applite.AppEvent

    def __init__(self) -> None:
        super().__init__()
        self._outline: list[object] = []
        self._widgets: list[Widget] = []
        self._one_at_a_time = asyncio.Lock()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        if event.button in self._widgets:
            self.post_message(self.Acted(applite.Click(int(event.button.name or 0))))

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        # An input also reports the text that it was made with, which is no event.
        if event.input.has_focus and event.value == event.input.value:
            self.post_message(self.Acted(applite.Type(event.input.name or "", event.value)))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()

    async def draw(self, nodes: list[applite.Node], *, is_typing: bool = False) -> bool:
        """Gives whether all of them fitted."""
        flat = [*islice(_walk(nodes), MOST_WIDGETS + 1)]
        shown = flat[:MOST_WIDGETS]
        async with self._one_at_a_time:
            # While only texts change, the widgets stay, and so do the focus and the cursor.
            outline: list[object] = [(depth, _identity(node)) for depth, node in shown]
            if is_new := outline != self._outline:
                await self._rebuild(shown)
                self._outline = outline
            for (_, node), widget in zip(shown, self._widgets, strict=True):
                # More may have been typed since this render.
                if is_new or not (is_typing and widget.has_focus):
                    _set_text(widget, node)
        return len(flat) <= MOST_WIDGETS

    async def _rebuild(self, flat: list[tuple[int, applite.Node]]) -> None:
        focused = next((widget for widget in self._widgets if widget.has_focus), None)
        await self.remove_children()
        self._widgets = [_widget(node) for _, node in flat]
        top: list[Widget] = []
        boxes: list[Widget] = []
        for (depth, _), widget in zip(flat, self._widgets, strict=True):
            del boxes[depth:]
            if boxes:
                boxes[min(depth, _DEEPEST_BOX) - 1].compose_add_child(widget)
            else:
                top.append(widget)
            boxes.append(widget)
        await self.mount_all(top)
        if focused and (controls := [widget for widget in self._widgets if widget.can_focus]):
            next((each for each in controls if each.name == focused.name), controls[0]).focus()


def _walk(nodes: list[applite.Node], depth: int = 0) -> Iterator[tuple[int, applite.Node]]:
    for node in nodes:
        yield depth, node
        if isinstance(node, applite.Box):
            yield from _walk(node.children, depth + 1)


def _identity(node: applite.Node) -> object:
    match node:
        case applite.Box():
            return applite.Box, node.direction
        case applite.Input():
            return applite.Input, node.state
    return node if isinstance(node, applite.Button) else applite.Label


def _widget(node: applite.Node) -> Widget:
    match node:
        case applite.Box():
            return HorizontalGroup() if node.direction == "row" else VerticalGroup()
        case applite.Input():
            return LineField(
                placeholder=node.state, name=node.state, compact=True, select_on_focus=False
            )
        case applite.Button():
            button = Button(plain(node.text), "primary", name=str(node.number), compact=True)
            # Textual ignores presses while the effect plays, and every click must count.
            button.active_effect_duration = 0
            return button
    return Static()


def _set_text(widget: Widget, node: applite.Node) -> None:
    if isinstance(widget, Static) and isinstance(node, applite.Label):
        widget.update(plain(node.text))
    elif isinstance(widget, Input) and isinstance(node, applite.Input):
        with widget.prevent(Input.Changed):
            text = printable(node.text).replace("\n", "␊")
            if widget.value != text:
                widget.value = text
                widget.action_end()
