"""A running app. An event commits whole or not at all, and a render changes nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from threading import Event
from types import MappingProxyType

from kit import ByteBudget, Diagnostic, DiagnosticError, Fuel, Machine, Usage, run_error
from kit.text import excerpt
from languages.applite.analysis import analyse
from languages.applite.frame import Frame
from languages.applite.grammar import parse
from languages.applite.limits import DEFAULT_FUEL, MAX_STATE_BYTES, MAX_STRING_BYTES
from languages.applite.lowering import AppLowering
from languages.applite.nodes import Node
from languages.applite.typecheck import type_errors
from languages.core.tree import Value, initial_values


@dataclass(frozen=True)
class Click:
    # Buttons are numbered from 0, in source order.
    button: int


@dataclass(frozen=True)
class Type:
    """Replaces the text of a string state."""

    state: str
    text: str


AppEvent = Click | Type


class App:
    """Compiling, rendering and events all raise `DiagnosticError` on a fault."""

    def __init__(
        self,
        source: str,
        *,
        fuel: int = DEFAULT_FUEL,
        cancel: Event | None = None,
        profiled: bool = False,
    ) -> None:
        tree = parse(source)
        for error in type_errors(tree)[:1]:
            raise DiagnosticError(error)
        self._state = initial_values(tree.states)
        lowering = AppLowering(profiled=profiled).lower(tree.widgets, self._state)
        self._handlers = [lowering.handler(button) for button in tree.buttons]
        self._slots, self._strings = lowering.declared, lowering.strings
        self._machine = Machine(lowering.code.finish())
        self._cancel = cancel
        # What the latest render or click used.
        self.fuel = Fuel(fuel)

    @property
    def state(self) -> Mapping[str, Value]:
        return MappingProxyType(self._state)

    def profile(self) -> list[Usage]:
        """Over every render and click so far. Empty unless the app is profiled."""
        return self._machine.profile()

    def restore(self, state: Mapping[str, Value]) -> None:
        """Goes back to an earlier `state` of this app."""
        self._state = dict(state)

    def render(self) -> list[Node]:
        return self._run(0).nodes

    def handle(self, event: AppEvent) -> None:
        if isinstance(event, Click):
            self.click(event.button)
        else:
            self.type(event.state, event.text)

    def click(self, button: int) -> None:
        if not 0 <= button < len(self._handlers):
            raise run_error("E0213", f"there is no button number {button}")
        frame = self._run(self._handlers[button])
        self._commit({name: frame.read(slot) for name, slot in self._slots.items()})

    def type(self, state: str, text: str) -> None:
        if not isinstance(self._state.get(state), str):
            raise run_error("E0213", f"there is no string state called `{excerpt(state)}`")
        kept = ByteBudget(MAX_STRING_BYTES)
        kept.write(text)
        self._commit(self._state | {state: kept.text})

    def _run(self, entry: int) -> Frame:
        # The state is copied in each time, so what a faulted run leaves behind is never seen.
        frame = Frame(self._machine, self._strings)
        for name, slot in self._slots.items():
            frame.write(slot, self._state[name])
        self.fuel = Fuel(self.fuel.limit)
        frame.run(entry, self.fuel, self._cancel)
        return frame

    def _commit(self, state: dict[str, Value]) -> None:
        size = sum(len(value.encode()) for value in state.values() if isinstance(value, str))
        if size > MAX_STATE_BYTES:
            raise run_error("E0212", f"the string state grows past {MAX_STATE_BYTES:,} bytes")
        self._state = state


def check(source: str) -> list[Diagnostic]:
    """Every error and warning that can be found without running it."""
    return analyse(source).findings
