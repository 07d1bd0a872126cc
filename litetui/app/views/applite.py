"""An app, running as real widgets."""

from collections.abc import Iterator
from itertools import islice

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, ScrollableContainer, VerticalGroup
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Input, Static

from kit import Cancelled, DiagnosticError, printable
from languages import applite
from languages.applite.language import AppOutcome
from languages.core.repl import describe
from languages.record import Conditions, Outcome
from litetui.app.plain import plain
from litetui.app.views.base import OutcomeView

# An app may have 100,000 widgets, and the screen would stall long before that.
_MOST_WIDGETS, _DEEPEST_BOX = 300, 12
_STATE_SHOWN = 300


class View(OutcomeView):
    BORDER_TITLE = "App"

    def __init__(self) -> None:
        super().__init__()
        self._running_app: applite.App | None = None
        self._layout: list[object] = []
        self._widgets: list[Widget] = []

    def compose(self) -> ComposeResult:
        yield ScrollableContainer(id="stage", can_focus=False)
        yield Static(id="app-state")

    async def present(self, outcome: Outcome, conditions: Conditions) -> None:
        self._running_app = outcome.app if isinstance(outcome, AppOutcome) else None
        nodes = outcome.nodes if isinstance(outcome, AppOutcome) else None
        await self._draw(nodes or [], "" if nodes else outcome.gate or "it does not compile")

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self._handle(event, applite.Click(int(event.button.name or 0)))

    async def on_input_changed(self, event: Input.Changed) -> None:
        # An input also reports the text that it was made with, which is no event.
        if event.input.has_focus and event.value == event.input.value:
            await self._handle(event, applite.Type(event.input.name or "", event.value))

    async def _handle(self, message: Message, event: applite.AppEvent) -> None:
        message.stop()
        app, problem = self._running_app, ""
        if app is None:
            return
        try:
            try:
                app.handle(event)
            except DiagnosticError as fault:
                problem = f"rolled back: {fault.diagnostic}"
            fuel = app.fuel.used if isinstance(event, applite.Click) else None
            nodes = app.render()
        except DiagnosticError as fault:
            nodes, fuel, problem = [], app.fuel.used, f"cannot be drawn: {fault.diagnostic}"
        except Cancelled:
            # The source has changed, and a new app is on its way.
            return
        self.post_message(self.Ran(app.fuel.used if fuel is None else fuel))
        await self._draw(nodes, problem)

    async def _draw(self, nodes: list[applite.Node], problem: str) -> None:
        flat = [*islice(_walk(nodes), _MOST_WIDGETS + 1)]
        if len(flat) > _MOST_WIDGETS:
            flat.pop()
            problem = problem or f"only the first {_MOST_WIDGETS} widgets are shown"
        # While only texts change, the widgets stay, and so do the focus and the cursor.
        layout: list[object] = [(depth, _identity(node)) for depth, node in flat]
        if layout != self._layout:
            await self._rebuild(flat)
            self._layout = layout
        for (_, node), widget in zip(flat, self._widgets, strict=True):
            _set_text(widget, node)
        state = describe(self._running_app.state)[:_STATE_SHOWN] if self._running_app else ""
        report = plain(problem + "\n" * bool(problem and state), "$text-error") + plain(
            state, "dim"
        )
        self.query_one("#app-state", Static).update(report)

    async def _rebuild(self, flat: list[tuple[int, applite.Node]]) -> None:
        focused = next((widget for widget in self._widgets if widget.has_focus), None)
        stage = self.query_one("#stage")
        await stage.remove_children()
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
        await stage.mount_all(top)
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
            return Input(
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
            widget.value = printable(node.text).replace("\n", "␊")
