"""What is known of a value without running anything."""

from dataclasses import dataclass

from kit.budgets import INT_MAX, INT_MIN
from languages.core.slots import Kind
from languages.core.tree import Call, Value


@dataclass(slots=True)
class Fact:
    # None if it could be of any type.
    kind: Kind | None
    low: int = INT_MIN
    high: int = INT_MAX
    # The call whose result this is, unchanged.
    call: Call | None = None
    # What it is an amount of, where the language has such things.
    unit: str | None = None

    @staticmethod
    def of(value: Value) -> "Fact":
        return Fact(Kind.INTEGER, value, value) if type(value) is int else Fact(Kind.of(value))

    def joined(self, other: "Fact") -> "Fact":
        """What holds if the value may be either."""
        kind = self.kind if self.kind is other.kind else None
        return Fact(kind, min(self.low, other.low), max(self.high, other.high))


UNKNOWN, BOOLEAN, STRING = Fact(None), Fact(Kind.BOOLEAN), Fact(Kind.STRING)


def integers(low: int, high: int) -> Fact:
    """A result beyond 64 bits is a fault, so it is never seen."""
    if low < INT_MIN or high > INT_MAX:
        low, high = (min(max(end, INT_MIN), INT_MAX) for end in (low, high))
    return Fact(Kind.INTEGER, low, high)


def arithmetic(operator: str, left: Fact, right: Fact) -> Fact:
    if operator in "+-":
        low, high = (right.low, right.high) if operator == "+" else (-right.high, -right.low)
        result = integers(left.low + low, left.high + high)
        result.unit = left.unit or right.unit
        return result
    if operator == "%":
        if left.low == left.high and right.low == right.high != 0:
            remainder = left.low - _quotient(left.low, right.low) * right.low
            return integers(remainder, remainder)
        most = max(abs(right.low), abs(right.high), 1) - 1
        return integers(min(0, max(left.low, -most)), max(0, min(left.high, most)))
    ends = left.low, left.high
    if operator == "*":
        corners = [a * b for a in ends for b in (right.low, right.high)]
    else:
        divisors = [b for b in (right.low, right.high, -1, 1) if b and right.low <= b <= right.high]
        corners = [_quotient(a, b) for a in ends for b in divisors] or [INT_MIN, INT_MAX]
    return integers(min(corners), max(corners))


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
