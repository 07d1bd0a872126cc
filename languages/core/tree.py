"""The syntax tree of the shared core."""

from collections.abc import Container
from dataclasses import dataclass

from kit import Span

Value = int | bool | str


@dataclass(slots=True)
class Expression:
    span: Span


@dataclass(slots=True)
class Literal(Expression):
    value: Value


@dataclass(slots=True)
class Name(Expression):
    name: str


@dataclass(slots=True)
class Unary(Expression):
    operator: str
    operand: Expression


@dataclass(slots=True)
class Binary(Expression):
    operator: str
    left: Expression
    right: Expression


@dataclass(slots=True)
class Call(Expression):
    function: Name
    arguments: list[Expression]


@dataclass(slots=True)
class Statement:
    span: Span


@dataclass(slots=True)
class Let(Statement):
    target: Name
    value: Expression


@dataclass(slots=True)
class Assign(Statement):
    target: Name
    value: Expression


@dataclass(slots=True)
class If(Statement):
    arms: list[tuple[Expression, list[Statement]]]
    otherwise: list[Statement]


@dataclass(slots=True)
class Repeat(Statement):
    count: Expression
    body: list[Statement]


@dataclass(slots=True)
class Declaration:
    """A variable that outlives one run of the body: a `var` or a `state`."""

    target: Name
    initial: Value


def left_spine(node: Expression, operators: Container[str]) -> tuple[Expression, list[Binary]]:
    """The leftmost operand under `node`, and the operations applied to it, innermost first.

    The depth guard bounds every direction in a tree but this one, so walk it with a loop.
    """
    spine = []
    while isinstance(node, Binary) and node.operator in operators:
        spine.append(node)
        node = node.left
    return node, spine[::-1]
