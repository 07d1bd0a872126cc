"""A program with every name and type settled. A mistake is kept, as a node that faults."""

from dataclasses import dataclass

from kit import Capability, CapabilityTable, Span, compile_error
from kit.text import excerpt
from languages.core import tree
from languages.core.grammar import LOGICAL, ORDERING
from languages.core.scopes import Scopes
from languages.prooflite.grammar import Print, parse

_ARITHMETIC = ("+", "-", "*", "/", "%")
_OPERATORS = {*_ARITHMETIC, *ORDERING, *LOGICAL, "==", "!="}
_NOUNS = {"i64": "an integer", "bool": "a boolean"}


@dataclass(frozen=True)
class Constant:
    value: int


@dataclass(frozen=True)
class Variable:
    slot: int


@dataclass(frozen=True)
class Prefix:
    operator: str
    operand: "Expression"


@dataclass(frozen=True)
class Chain:
    """Each operation is applied to the result so far. All are paid for first."""

    first: "Expression"
    operations: list[tuple[str, "Expression"]]


@dataclass(frozen=True)
class HostCall:
    capability: Capability
    arguments: list["Expression"]
    span: Span


@dataclass(frozen=True)
class Fault:
    """Burns `fuel`, evaluates `operands`, and stops."""

    code: str
    fuel: int
    operands: list["Expression"]


Expression = Constant | Variable | Prefix | Chain | HostCall | Fault
# A capability's symbol for a type. None is of what always faults, and fits anywhere.
_Typed = tuple[Expression, str | None]


@dataclass(frozen=True)
class Store:
    slot: int
    value: Expression


@dataclass(frozen=True)
class Show:
    value: Expression
    is_boolean: bool


@dataclass(frozen=True)
class Choice:
    arms: list[tuple[Expression, list["Statement"]]]
    otherwise: list["Statement"]


@dataclass(frozen=True)
class Loop:
    count: Expression
    # Holds the passes that remain.
    slot: int
    body: list["Statement"]


Statement = Store | Show | Choice | Loop


class TypedProgram:
    """Raises `DiagnosticError` if `source` does not parse, or a variable changes its type."""

    def __init__(self, source: str, table: CapabilityTable) -> None:
        self._table, self._scopes = table, Scopes[tuple[int, str | None]]()
        self.slots = self._in_use = 0
        self.body = self._block(parse(source))

    def _block(self, body: list[tree.Statement]) -> list[Statement]:
        in_use = self._in_use
        with self._scopes:
            statements = [*map(self._statement, body)]
        self._in_use = in_use
        return statements

    def _statement(self, node: tree.Statement) -> Statement:
        if isinstance(node, tree.If):
            arms = [(self._as("bool", test), self._block(body)) for test, body in node.arms]
            return Choice(arms, self._block(node.otherwise))
        if isinstance(node, tree.Repeat):
            loop = Loop(self._as("i64", node.count), self._new_slot(), self._block(node.body))
            self._in_use -= 1
            return loop
        assert isinstance(node, tree.Let | tree.Assign | Print)
        value, kind = self._expression(node.value)
        if isinstance(node, Print):
            return Show(value, kind == "bool")
        if isinstance(node, tree.Let):
            self._scopes.bind(node.target.name, (self._new_slot(), kind))
        elif node.target.name not in self._scopes.visible:
            return Show(Fault("E0201", 0, [value]), False)
        slot, declared = self._scopes.visible[node.target.name]
        if kind and declared and kind != declared:
            message = (
                f"`{excerpt(node.target.name)}` changes from {_NOUNS[declared]} to {_NOUNS[kind]}"
            )
            hint = "a built program's variables keep their types: declare another with `let`"
            raise compile_error("E0401", message, node.span, hint)
        return Store(slot, value)

    def _new_slot(self) -> int:
        self._in_use += 1
        self.slots = max(self.slots, self._in_use)
        return self._in_use - 1

    def _as(self, wanted: str, node: tree.Expression) -> Expression:
        value, kind = self._expression(node)
        return value if kind in (wanted, None) else Fault("E0202", 0, [value])

    def _expression(self, node: tree.Expression) -> _Typed:
        match node:
            case tree.Literal(value=value):
                return Constant(int(value)), "bool" if isinstance(value, bool) else "i64"
            case tree.Name(name=name) if name in self._scopes.visible:
                slot, kind = self._scopes.visible[name]
                return Variable(slot), kind
            case tree.Name():
                return Fault("E0201", 1, []), None
            case tree.Unary(operator=operator):
                kind = "bool" if operator == "!" else "i64"
                return Prefix(operator, self._as(kind, node.operand)), kind
            case tree.Call():
                return self._call(node)
        return self._chain(node)

    def _chain(self, node: tree.Expression) -> _Typed:
        leftmost, spine = tree.left_spine(node, _OPERATORS)
        (first, kind), operations = self._expression(leftmost), list[tuple[str, Expression]]()
        for step in spine:
            operator = step.operator
            if operator in LOGICAL and kind == "i64":
                unreached = len(spine) - len(operations)
                return Fault("E0202", unreached, [Chain(first, operations)]), None
            right, right_kind = self._expression(step.right)
            kinds = {kind, right_kind} - {None}
            if operator not in ("==", "!="):
                kinds.add("bool" if operator in LOGICAL else "i64")
            operations.append((operator, Fault("E0202", 0, [right]) if len(kinds) > 1 else right))
            kind = "i64" if operator in _ARITHMETIC else "bool"
        return Chain(first, operations), kind

    def _call(self, node: tree.Call) -> _Typed:
        if (capability := self._table.find(node.function.name)) is None:
            return Fault("E0207", 1, []), None
        typed = [*map(self._expression, node.arguments)]
        arguments = [value for value, _ in typed]
        if len(typed) != len(capability.params) or any(
            kind not in (wanted, None)
            for (_, kind), wanted in zip(typed, capability.params, strict=True)
        ):
            return Fault("E0208", 1, arguments), None
        return HostCall(capability, arguments, node.span), capability.result
