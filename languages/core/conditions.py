"""Finds comparisons that can never hold.

It never relies on what a variable holds: `let n = 7; if n % 2 == 0` is a sound way to ask.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from kit import Span
from kit.budgets import INT_MAX, INT_MIN
from languages.core.facts import Fact
from languages.core.tree import Binary, Expression, If, Literal, Unary, left_spine

# How a left value can stand to a right one, as a set of bits.
LESS, EQUAL, GREATER = 1, 2, 4
ANY_ORDER = LESS | EQUAL | GREATER
ORDERS = {
    "<": LESS,
    "<=": LESS | EQUAL,
    "==": EQUAL,
    "!=": LESS | GREATER,
    ">=": GREATER | EQUAL,
    ">": GREATER,
}


class Comparison(NamedTuple):
    node: Binary
    left: Fact
    right: Fact

    def with_number(self) -> tuple[Expression, Fact, int, int] | None:
        """If just one side is a plain number: the other side, its order to that, and the number."""
        node, orders = self.node, ORDERS[self.node.operator]
        left, right = _number(node.left), _number(node.right)
        if left is None and right is not None:
            return node.left, self.left, orders, right
        if right is None and left is not None:
            return node.right, self.right, mirrored(orders), left
        return None


def mirrored(orders: int) -> int:
    return orders & EQUAL | (orders & LESS) << 2 | orders >> 2


def out_of_range(comparison: Comparison, text_of: Callable[[Expression], str]) -> str | None:
    """Why a builtin's value or a remainder cannot stand to a number as it is asked to."""
    if not (sides := comparison.with_number()):
        return None
    subject, fact, orders, number = sides
    if fact.call:
        low, high = fact.low, fact.high
    elif isinstance(subject, Binary) and subject.operator == "%" and (by := _number(subject.right)):
        low, high = 1 - abs(by), abs(by) - 1
    else:
        return None
    wanted = _narrowed((low, high), orders, number)
    return f"`{text_of(subject)}` is always from {low} to {high}" if wanted[0] > wanted[1] else None


def contradictions(
    node: If, comparisons: Mapping[Span, Comparison], source: str
) -> Iterator[tuple[Expression, str]]:
    """Each comparison that its own `&&`, or a branch before it, has already ruled out."""
    passed = _Knowledge(source)
    for condition, _ in node.arms:
        first, spine = left_spine(condition, ("&&",))
        if not spine and len(node.arms) == 1:
            return
        parts = [comparisons.get(part.span) for part in (first, *(step.right for step in spine))]
        own = _Knowledge(source, passed)
        for part in filter(None, parts):
            if not _Knowledge(source, passed).admits(part, holds=True):
                yield part.node, "an earlier branch takes every such case: put this one first"
                break
            if not own.admits(part, holds=True):
                yield part.node, "what comes before it rules it out: did you mean `||`?"
                break
        if not spine and parts[0]:
            passed.admits(parts[0], holds=False)


class _Knowledge:
    def __init__(self, source: str, outer: "_Knowledge | None" = None) -> None:
        self._source, self._outer = source, outer or self
        self._ranges: dict[str, tuple[int, int]] = {}
        self._orders: dict[tuple[str, str], int] = {}

    def admits(self, comparison: Comparison, *, holds: bool) -> bool:
        """Takes in that it holds, or does not. Gives whether that is possible."""
        flip = 0 if holds else ANY_ORDER
        if sides := comparison.with_number():
            key = self._key(sides[0])
            known = self._ranges.get(key) or self._outer._ranges.get(key, (INT_MIN, INT_MAX))
            low, high = self._ranges[key] = _narrowed(known, sides[2] ^ flip, sides[3])
            if low > high:
                return False
        node = comparison.node
        pair, orders = (self._key(node.left), self._key(node.right)), ORDERS[node.operator] ^ flip
        if pair[0] > pair[1]:
            pair, orders = (pair[1], pair[0]), mirrored(orders)
        self._orders[pair] = orders & self._orders.get(
            pair, self._outer._orders.get(pair, ANY_ORDER)
        )
        return bool(self._orders[pair])

    def _key(self, node: Expression) -> str:
        return "".join(self._source[node.span[0] : node.span[1]].split())


def _narrowed(known: tuple[int, int], orders: int, number: int) -> tuple[int, int]:
    low, high = known
    if orders == LESS | GREATER:
        return low + (low == number), high - (high == number)
    if not orders & LESS:
        low = max(low, number + (not orders & EQUAL))
    if not orders & GREATER:
        high = min(high, number - (not orders & EQUAL))
    return low, high


def _number(node: Expression) -> int | None:
    sign = 1
    if isinstance(node, Unary) and node.operator == "-":
        sign, node = -1, node.operand
    return sign * node.value if isinstance(node, Literal) and type(node.value) is int else None
