"""applite's static types. A program that passes can raise no type or name fault."""

from collections.abc import Mapping
from itertools import islice

from kit import Diagnostic, Span
from kit.diagnostics import MAX_FINDINGS
from kit.text import excerpt
from languages.applite.grammar import AppTree, BoxWidget, ButtonWidget, InputWidget, LabelWidget
from languages.applite.limits import MAX_STRING_BYTES
from languages.core.grammar import EQUALITY, LOGICAL, ORDERING, PRECEDENCE
from languages.core.hints import nearest
from languages.core.scopes import Scopes
from languages.core.slots import Kind
from languages.core.tree import (
    Assign,
    Binary,
    Broken,
    Expression,
    If,
    Let,
    Literal,
    Name,
    Repeat,
    Statement,
    Unary,
    Value,
    left_spine,
)

_CONVERSIONS = {
    (Kind.INTEGER, Kind.STRING): 'an input holds a string, and `"" + n` makes one of a number',
    (Kind.STRING, Kind.INTEGER): "text cannot be turned into a number: count with buttons",
    (Kind.INTEGER, Kind.BOOLEAN): "compare it with something, as in `n != 0`",
}


def type_errors(tree: AppTree) -> list[Diagnostic]:
    """In the order that they are met, the first of which stops the app from compiling."""
    checker = TypeChecker({})
    for state in tree.states:
        name = state.target
        if name.name in checker.scopes.visible:
            checker.report("E0301", f"the state `{name.name}` is declared twice", name.span)
        checker.scopes.bind(name.name, checker.kind_of(state.initial))
    checker.block(tree.widgets)
    return checker.errors


class TypeChecker:
    """What is in error has the kind NEVER, which fits anywhere, so errors do not cascade."""

    def __init__(self, variables: Mapping[str, Value]) -> None:
        self.errors: list[Diagnostic] = []
        self.scopes: Scopes[Kind] = Scopes()
        for name, value in variables.items():
            self.scopes.bind(name, Kind.of(value))

    def report(self, code: str, message: str, span: Span, hint: str | None = None) -> Kind:
        self.errors.append(Diagnostic(code, message, span, help=hint))
        return Kind.NEVER

    def block(self, body: list[Statement]) -> None:
        with self.scopes:
            for node in body:
                self._statement(node)

    def kind_of(self, node: Expression) -> Kind:
        first, spine = left_spine(node, PRECEDENCE)
        kind = self._operand(first)
        for step in spine:
            kind = self._result(step, kind, self.kind_of(step.right))
        return kind

    def _statement(self, node: Statement) -> None:
        match node:
            case Let():
                self.scopes.bind(node.target.name, self.kind_of(node.value))
            case Assign():
                self._expect(node.value, self.kind_of(node.target))
            case If():
                for condition, body in node.arms:
                    self._expect(condition, Kind.BOOLEAN)
                    self.block(body)
                self.block(node.otherwise)
            case Repeat():
                self._expect(node.count, Kind.INTEGER)
                self.block(node.body)
            case LabelWidget():
                self.kind_of(node.value)
            case ButtonWidget():
                self.kind_of(node.caption)
                self.block(node.handler)
            case InputWidget():
                self._expect(node.state, Kind.STRING)
            case BoxWidget():
                self.block(node.children)
            case Broken():
                for block in node.blocks:
                    self.block(block)

    def _operand(self, node: Expression) -> Kind:
        if isinstance(node, Literal):
            if isinstance(node.value, str) and len(node.value.encode()) > MAX_STRING_BYTES:
                self.report(
                    "E0211", f"this string is longer than {MAX_STRING_BYTES:,} bytes", node.span
                )
            return Kind.of(node.value)
        if isinstance(node, Name):
            kind = self.scopes.visible.get(node.name)
            return self._undefined(node) if kind is None else kind
        assert isinstance(node, Unary)
        wanted = Kind.BOOLEAN if node.operator == "!" else Kind.INTEGER
        if (found := self.kind_of(node.operand)) not in (wanted, Kind.NEVER):
            message = f"`{node.operator}` needs {wanted.noun}, not {found.noun}"
            return self.report("E0303", message, node.span)
        return wanted

    def _undefined(self, node: Name) -> Kind:
        if len(self.errors) > MAX_FINDINGS:
            return Kind.NEVER
        name, known = excerpt(node.name), (*islice(self.scopes.visible, 300), "true", "false")
        hint = (
            nearest(name, known)
            or f'declare it at the top with `state`, or write "{name}" for text'
        )
        return self.report("E0302", f"`{name}` is not defined", node.span, hint)

    def _expect(self, node: Expression, wanted: Kind) -> None:
        found = self.kind_of(node)
        if found is not wanted and Kind.NEVER not in (found, wanted):
            message = f"expected {wanted.noun}, found {found.noun}"
            self.report("E0303", message, node.span, _CONVERSIONS.get((found, wanted)))

    def _result(self, node: Binary, left: Kind, right: Kind) -> Kind:
        operator = node.operator
        is_test = operator in (*LOGICAL, *EQUALITY, *ORDERING)
        if operator == "+" and Kind.STRING in (left, right):
            return Kind.STRING
        if Kind.NEVER in (left, right):
            return Kind.BOOLEAN if is_test else Kind.NEVER
        operands = Kind.BOOLEAN if operator in LOGICAL else Kind.INTEGER
        if left is not right or not (left is operands or operator in EQUALITY):
            message = f"`{operator}` cannot take {left.noun} and {right.noun}"
            hint = None
            if isinstance(node.left, Binary) and node.left.operator == "+" and left is Kind.STRING:
                hint = 'put the calculation in parentheses, as in `"Left: " + (a - b)`'
            return self.report("E0303", message, node.span, hint)
        return Kind.BOOLEAN if is_test else Kind.INTEGER
