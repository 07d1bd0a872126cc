"""Lowers expressions to bytecode. Types are settled here wherever the source settles them."""

from collections.abc import Container

from kit import Assembler, Diagnostic, Label, Op, Span
from languages.core.grammar import LOGICAL, ORDERING
from languages.core.scopes import Scopes
from languages.core.slots import Kind, Slot
from languages.core.tree import Binary, Call, Expression, Literal, Name, Unary, Value, left_spine

_ARITHMETIC = {
    "+": Op.ADD,
    "-": Op.SUBTRACT,
    "*": Op.MULTIPLY,
    "/": Op.DIVIDE,
    "%": Op.REMAINDER,
}
_JUMPS = {
    "==": Op.JUMP_EQUAL,
    "!=": Op.JUMP_UNEQUAL,
    "<": Op.JUMP_LESS,
    "<=": Op.JUMP_AT_MOST,
    ">": Op.JUMP_GREATER,
    ">=": Op.JUMP_AT_LEAST,
}
_OPPOSITES = {operator: Op(op ^ Op.JUMP) for operator, op in _JUMPS.items()}
_EAGER = frozenset((*_ARITHMETIC, *_JUMPS))
# Reading a member from its enum costs about as much as a call.
_INTEGER = Kind.INTEGER


class ExpressionLowering:
    def __init__(self, *, profiled: bool = False) -> None:
        self._profiled = profiled
        self.reset()

    def reset(self) -> None:
        """Forgets all that was lowered. A language that keeps more extends this."""
        self.code = Assembler(profiled=self._profiled)
        self.scopes: Scopes[Slot] = Scopes()

    def call(self, node: Call) -> Slot:
        raise TypeError("this language parses calls but does not lower them")

    def value(self, node: Expression, into: int | None = None) -> Slot:
        """Evaluates `node`. The result may be put straight in the register `into`."""
        if type(node) is Name:
            self.code.burn(1, node.span)
            return self.variable(node)
        if type(node) is Literal:
            self.code.burn(1, node.span)
            return self.literal(node.value)
        if type(node) is Call:
            self.code.burn(1, node.span)
            return self.call(node)
        if type(node) is Binary and node.operator in _EAGER:
            first, spine = self._enter_chain(node, _EAGER)
            left = self.value(first)
            for step in spine:
                right = self.value(step.right)
                left = self.apply(step, left, right, into if step is node else None)
            return left
        if isinstance(node, Unary) and node.operator == "-":
            self.code.burn(1, node.span)
            operand, result = self.integer(node.operand), self.target(into)
            self.code.arithmetic(Op.SUBTRACT, result, self.code.constant(0), operand, node.span)
            return Slot(result, Kind.INTEGER)
        is_false = Label()
        self.branch(node, is_false, when=False)
        return self._boolean(is_false)

    def integer(self, node: Expression) -> int:
        slot = self.value(node)
        self._expect(slot, _INTEGER, node.span)
        return slot.register

    def literal(self, value: Value) -> Slot:
        if type(value) is int:
            return Slot(self.code.constant(value), _INTEGER)
        return Slot(self.code.constant(int(value)), Kind.of(value))

    def variable(self, node: Name) -> Slot:
        if slot := self.scopes.visible.get(node.name):
            return slot
        return self.fault(Diagnostic("E0201", f"`{node.name}` is not defined", node.span, "run"))

    def apply(self, node: Binary, left: Slot, right: Slot, into: int | None) -> Slot:
        """An operator whose operands have both been evaluated."""
        if node.operator not in _ARITHMETIC:
            is_false = Label()
            self.compare(node, left, right, is_false, when=False)
            return self._boolean(is_false)
        self._expect_integers(node, left, right)
        result, op = self.target(into), _ARITHMETIC[node.operator]
        self.code.arithmetic(op, result, left.register, right.register, node.span)
        return Slot(result, _INTEGER)

    def branch(self, node: Expression, label: Label, *, when: bool) -> None:
        """Jumps to `label` if the condition `node` is `when`, and otherwise falls through."""
        if isinstance(node, Binary) and node.operator in LOGICAL:
            self._short_circuit(node, label, when)
        elif isinstance(node, Binary) and node.operator in _JUMPS:
            self.code.burn(1, node.span)
            self.compare(node, self.value(node.left), self.value(node.right), label, when=when)
        elif isinstance(node, Unary) and node.operator == "!":
            self.code.burn(1, node.span)
            self.branch(node.operand, label, when=not when)
        else:
            slot = self.value(node)
            self._expect(slot, Kind.BOOLEAN, node.span)
            op = Op.JUMP_UNEQUAL if when else Op.JUMP_EQUAL
            self.code.jump(label, op, slot.register, self.code.constant(0))

    def compare(self, node: Binary, left: Slot, right: Slot, label: Label, *, when: bool) -> None:
        if node.operator in ORDERING:
            self._expect_integers(node, left, right)
        elif left.kind != right.kind or left.kind is Kind.TAGGED:
            message = f"`{node.operator}` needs two integers or two booleans"
            self.require_same_kind(left, right, Diagnostic("E0202", message, node.span, "run"))
        op = (_JUMPS if when else _OPPOSITES)[node.operator]
        self.code.jump(label, op, left.register, right.register)

    def tag(self, slot: Slot) -> int:
        """A register that holds the kind of `slot` at run time."""
        return slot.tag_register if slot.kind is Kind.TAGGED else self.code.constant(slot.kind)

    def require_same_kind(self, left: Slot, right: Slot, otherwise: Diagnostic) -> None:
        kinds = left.kind, right.kind
        if Kind.TAGGED in kinds:
            self.code.require(Op.JUMP_EQUAL, self.tag(left), self.tag(right), lambda _: otherwise)
        elif left.kind != right.kind and Kind.NEVER not in kinds:
            self.fault(otherwise)

    def fault(self, diagnostic: Diagnostic) -> Slot:
        self.code.fail(lambda _: diagnostic)
        return Slot(self.code.register(), Kind.NEVER)

    def _expect(self, slot: Slot, kind: Kind, span: Span) -> None:
        if slot.kind is not kind:
            other = Kind.BOOLEAN if kind is Kind.INTEGER else Kind.INTEGER
            message = f"expected {kind.noun}, found {other.noun}"
            self.require_same_kind(slot, Slot(0, kind), Diagnostic("E0202", message, span, "run"))

    def _expect_integers(self, node: Binary, left: Slot, right: Slot) -> None:
        if not left.kind is right.kind is _INTEGER:
            self._expect(left, _INTEGER, node.left.span)
            self._expect(right, _INTEGER, node.right.span)

    def _enter_chain(
        self, node: Binary, operators: Container[str]
    ) -> tuple[Expression, list[Binary]]:
        """Pays for each operation, outermost first, as a walk down to the first operand would."""
        first, spine = left_spine(node, operators)
        for step in reversed(spine):
            self.code.burn(1, step.span)
        return first, spine

    def _short_circuit(self, node: Binary, label: Label, when: bool) -> None:
        first, spine = self._enter_chain(node, (node.operator,))
        *early, last = first, *(step.right for step in spine)
        deciding = node.operator == "||"
        past = Label()
        for operand in early:
            self.branch(operand, label if when == deciding else past, when=deciding)
        self.branch(last, label, when=when)
        self.code.place(past)

    def _boolean(self, is_false: Label) -> Slot:
        result, done = self.code.register(), Label()
        self.code.move(result, self.code.constant(1))
        self.code.jump(done)
        self.code.place(is_false)
        self.code.move(result, self.code.constant(0))
        self.code.place(done)
        return Slot(result, Kind.BOOLEAN)

    def target(self, into: int | None) -> int:
        return self.code.register() if into is None else into
