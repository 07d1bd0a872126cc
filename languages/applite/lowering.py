"""Lowers widgets and strings, which leave the machine to work on a `Frame`."""

from kit import Label as JumpLabel
from kit import Span
from languages.applite.frame import Frame, Operation
from languages.applite.grammar import BoxWidget, ButtonWidget, InputWidget, LabelWidget
from languages.applite.nodes import Button, Input, Label
from languages.core.lowering import Lowering
from languages.core.slots import Kind, Slot
from languages.core.tree import Binary, Repeat, Statement, Value


class AppLowering(Lowering):
    """Takes only trees that passed the type checker."""

    def reset(self) -> None:
        super().reset()
        self.strings: dict[int, bytes] = {}

    def handler(self, button: ButtonWidget) -> int:
        """Lowers what a click runs, after all that came before. Gives its entry."""
        self.code.halt()
        entry = self.code.place(JumpLabel())
        self.block(button.handler)
        return entry

    def own_statement(self, node: Statement) -> None:
        match node:
            case LabelWidget():
                slot = self.value(node.value)
                self._ask(lambda frame: frame.add(Label(frame.text(slot)), node.span))
            case ButtonWidget():
                button = Button(str(node.caption.value), node.number)
                self._ask(lambda frame: frame.add(button, node.span))
            case InputWidget():
                name, slot = node.state.name, self.variable(node.state)
                self._ask(lambda frame: frame.add(Input(name, frame.text(slot)), node.span))
            case BoxWidget():
                self._ask(lambda frame: frame.open_box(node.direction))
                self.block(node.children)
                self._ask(Frame.close_box)

    def literal(self, value: Value) -> Slot:
        return (
            self.new_variable_holding(value) if isinstance(value, str) else super().literal(value)
        )

    def new_variable_holding(self, initial: Value) -> Slot:
        if not isinstance(initial, str):
            return super().new_variable_holding(initial)
        slot = Slot(self.code.register(), Kind.STRING)
        self.strings[slot.register] = initial.encode()
        return slot

    def store(self, variable: Slot, value: Slot) -> None:
        if variable.kind is not Kind.STRING:
            super().store(variable, value)
        elif variable.register != value.register:
            self._ask(lambda frame: frame.copy(variable, value))

    def apply(self, node: Binary, left: Slot, right: Slot, into: int | None) -> Slot:
        if node.operator != "+" or Kind.STRING not in (left.kind, right.kind):
            return super().apply(node, left, right, into)
        result = Slot(self.target(into), Kind.STRING)
        self._ask(lambda frame: frame.concatenate(result, left, right, node.span))
        return result

    def compare(
        self, node: Binary, left: Slot, right: Slot, label: JumpLabel, *, when: bool
    ) -> None:
        if left.kind is Kind.STRING:
            equal = Slot(self.code.register(), Kind.BOOLEAN)
            self._ask(lambda frame: frame.test_equal(equal, left, right))
            super().compare(node, equal, self.literal(True), label, when=when)
        else:
            super().compare(node, left, right, label, when=when)

    def negative_count_span(self, node: Repeat) -> Span:
        return node.span

    def _ask(self, operation: Operation) -> None:
        self.code.request(operation)
