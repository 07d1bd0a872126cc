"""The syntax tree of the shared core."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from operator import attrgetter
from typing import TypeVar

from kit import Span

Value = int | bool | str
Node = TypeVar("Node")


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
class Broken(Statement):
    """What could not be parsed, and the blocks in it that could. Only analysis meets one."""

    blocks: list[list[Statement]]


@dataclass(slots=True)
class Declaration:
    """A variable that outlives one run of the body: a `var` or a `state`."""

    target: Name
    initial: Literal


def initial_values(declarations: Iterable[Declaration]) -> dict[str, Value]:
    return {each.target.name: each.initial.value for each in declarations}


def parts(node: object) -> Sequence[object]:
    """What a node, or a list of nodes, is made of, in source order."""
    if isinstance(node, (list, tuple)):
        return node
    kind: type = type(node)
    return _reader_of(kind)(node)


def walk(root: object) -> Iterator[object]:
    """`root` and everything under it, parents first."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += parts(node)[::-1]


def find_all(root: object, kind: type[Node]) -> list[Node]:
    return [node for node in walk(root) if isinstance(node, kind)]


@cache
def _reader_of(kind: type) -> Callable[[object], Sequence[object]]:
    members = fields(kind) if is_dataclass(kind) else ()
    names = [each.name for each in members if each.compare and each.name != "span"]
    if len(names) > 1:
        return attrgetter(*names)
    return lambda node: [getattr(node, name) for name in names]


def left_spine(node: Expression, operators: Container[str]) -> tuple[Expression, list[Binary]]:
    """The leftmost operand under `node`, and the operations applied to it, innermost first.

    The depth guard bounds every direction in a tree but this one, so walk it with a loop.
    """
    spine = []
    while isinstance(node, Binary) and node.operator in operators:
        spine.append(node)
        node = node.left
    return node, spine[::-1]
