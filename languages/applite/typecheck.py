"""applite's static types. A program that passes can raise no type or name fault."""

from collections.abc import Mapping

from kit import DiagnosticError, Span, compile_error
from languages.applite.grammar import AppTree, BoxWidget, ButtonWidget, InputWidget, LabelWidget
from languages.applite.limits import MAX_STRING_BYTES
from languages.core.grammar import EQUALITY, LOGICAL, ORDERING, PRECEDENCE
from languages.core.scopes import Scopes
from languages.core.slots import Kind
from languages.core.tree import (
    Assign,
    Binary,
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


def check_types(tree: AppTree) -> None:
    checker = TypeChecker({})
    for state in tree.states:
        name = state.target
        if name.name in checker.scopes.visible:
            raise compile_error("E0301", f"the state `{name.name}` is declared twice", name.span)
        checker.scopes.bind(name.name, checker.kind_of(state.initial))
    checker.block(tree.widgets)


class TypeChecker:
    def __init__(self, variables: Mapping[str, Value]) -> None:
        self.scopes: Scopes[Kind] = Scopes()
        for name, value in variables.items():
            self.scopes.bind(name, Kind.of(value))

    def block(self, body: list[Statement]) -> None:
        with self.scopes:
            for node in body:
                self._statement(node)

    def kind_of(self, node: Expression) -> Kind:
        first, spine = left_spine(node, PRECEDENCE)
        kind = self._operand(first)
        for step in spine:
            kind = _result(step, kind, self.kind_of(step.right))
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

    def _operand(self, node: Expression) -> Kind:
        match node:
            case Literal(value=str(text)) if len(text.encode()) > MAX_STRING_BYTES:
                message = f"this string is longer than {MAX_STRING_BYTES:,} bytes"
                raise compile_error("E0211", message, node.span)
            case Literal():
                return Kind.of(node.value)
            case Name():
                if node.name not in self.scopes.visible:
                    raise compile_error("E0302", f"`{node.name}` is not defined", node.span)
                return self.scopes.visible[node.name]
        assert isinstance(node, Unary)
        wanted = Kind.BOOLEAN if node.operator == "!" else Kind.INTEGER
        if (found := self.kind_of(node.operand)) is not wanted:
            raise _wrong_type(f"`{node.operator}` needs {wanted.noun}, not {found.noun}", node.span)
        return wanted

    def _expect(self, node: Expression, wanted: Kind) -> None:
        if (found := self.kind_of(node)) is not wanted:
            raise _wrong_type(f"expected {wanted.noun}, found {found.noun}", node.span)


def _result(node: Binary, left: Kind, right: Kind) -> Kind:
    operator = node.operator
    if operator == "+" and Kind.STRING in (left, right):
        return Kind.STRING
    operands = (
        left if operator in EQUALITY else Kind.BOOLEAN if operator in LOGICAL else Kind.INTEGER
    )
    if left is not operands or right is not operands:
        raise _wrong_type(f"`{operator}` cannot take {left.noun} and {right.noun}", node.span)
    return Kind.BOOLEAN if operator in (*LOGICAL, *EQUALITY, *ORDERING) else Kind.INTEGER


def _wrong_type(message: str, span: Span) -> DiagnosticError:
    return compile_error("E0303", message, span)
