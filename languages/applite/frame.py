"""One render or event in progress. The machine holds the integers; strings and nodes live here."""

from collections.abc import Callable, Mapping
from threading import Event

from kit import Fuel, Machine, Span, run_error
from kit.machine import show
from languages.applite.limits import MAX_RENDER_BYTES, MAX_STRING_BYTES
from languages.applite.nodes import Box, Leaf, Node
from languages.core.slots import Kind, Slot
from languages.core.tree import Value

# What lowering puts behind each request.
Operation = Callable[["Frame"], None]


class Frame:
    def __init__(self, machine: Machine, constants: Mapping[int, bytes]) -> None:
        self.nodes: list[Node] = []
        self._machine = machine
        self._constants = constants
        # By register, in UTF-8, so that the limits bound memory too.
        self._strings: dict[int, bytes] = {}
        self._open_boxes = [self.nodes]
        self._bytes_shown = 0

    def run(self, entry: int, fuel: Fuel, cancel: Event | None) -> None:
        self._machine.run(fuel, entry=entry, serve=self._serve, cancel=cancel)

    def read(self, slot: Slot) -> Value:
        return self.text(slot) if slot.kind is Kind.STRING else slot.read(self._machine)

    def write(self, slot: Slot, value: Value) -> None:
        if isinstance(value, str):
            self._strings[slot.register] = value.encode()
        else:
            self._machine.registers[slot.register] = value

    def text(self, slot: Slot) -> str:
        return self._encoded(slot).decode()

    def copy(self, target: Slot, source: Slot) -> None:
        self._strings[target.register] = self._encoded(source)

    def concatenate(self, target: Slot, left: Slot, right: Slot, span: Span) -> None:
        joined = self._encoded(left) + self._encoded(right)
        if len(joined) > MAX_STRING_BYTES:
            raise run_error("E0211", f"this string grows past {MAX_STRING_BYTES:,} bytes", span)
        self._strings[target.register] = joined

    def test_equal(self, target: Slot, left: Slot, right: Slot) -> None:
        self.write(target, self._encoded(left) == self._encoded(right))

    def add(self, leaf: Leaf, span: Span) -> None:
        self._bytes_shown += len(leaf.text.encode())
        if self._bytes_shown > MAX_RENDER_BYTES:
            raise run_error("E0214", "the app shows more than 1 MiB of text", span)
        self._open_boxes[-1].append(leaf)

    def open_box(self, direction: str) -> None:
        box = Box(direction, [])
        self._open_boxes[-1].append(box)
        self._open_boxes.append(box.children)

    def close_box(self) -> None:
        self._open_boxes.pop()

    def _serve(self, operation: object) -> None:
        assert callable(operation)
        operation(self)

    def _encoded(self, slot: Slot) -> bytes:
        if slot.kind is not Kind.STRING:
            return show(slot.read(self._machine)).encode()
        held = self._strings if slot.register in self._strings else self._constants
        return held[slot.register]
