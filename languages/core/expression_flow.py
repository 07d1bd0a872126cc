"""Works out what an expression can give, what it can burn, and what is sure to be wrong in it."""

from dataclasses import dataclass
from itertools import islice

from kit import Diagnostic, Span
from kit.diagnostics import MAX_FINDINGS
from kit.text import excerpt
from languages.core.conditions import ANY_ORDER, ORDERS, Comparison, out_of_range
from languages.core.facts import BOOLEAN, UNKNOWN, Fact, arithmetic, integers
from languages.core.grammar import LOGICAL, ORDERING, PRECEDENCE
from languages.core.hints import nearest
from languages.core.scopes import Scopes
from languages.core.slots import Kind
from languages.core.tree import Binary, Call, Expression, Literal, Name, Unary, left_spine

_MOST_NAMES_COMPARED = 300


@dataclass(slots=True, eq=False)
class Variable:
    declared: Name
    fact: Fact
    # How many blocks stand around it.
    depth: int
    is_read: bool = False
    hides: "Variable | None" = None


class ExpressionFlow:
    """A language overrides `call`, and perhaps `compared` and `orders_of`."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.findings: list[Diagnostic] = []
        self.scopes: Scopes[Variable] = Scopes()
        # The most that can have been burned so far.
        self.fuel = 0
        # How many conditions or loops stand between the start and here.
        self.guards = 0
        # How many calls have been met that need not give the same result twice.
        self.impure_calls = 0
        self.comparisons: dict[Span, Comparison] = {}

    def call(self, node: Call) -> Fact:
        raise TypeError("this language parses calls but does not analyse them")

    def compared(self, comparison: Comparison) -> bool:
        """Gives whether it has reported something."""
        return False

    def orders_of(self, left: Fact, right: Fact) -> tuple[int, str | None]:
        """How two values can stand to each other, whatever the data, and why."""
        return ANY_ORDER, None

    def error(self, code: str, message: str, span: Span, hint: str | None = None) -> None:
        self.findings.append(Diagnostic(code, message, span, "run", hint))

    def warn(self, code: str, message: str, span: Span, hint: str | None = None) -> None:
        self.findings.append(Diagnostic(code, message, span, "compile", hint, "warning"))

    def text_of(self, node: Expression) -> str:
        return excerpt(" ".join(self.source[node.span[0] : node.span[1]][:200].split()))

    def fact_of(self, node: Expression) -> Fact:
        if isinstance(node, Binary):
            first, spine = left_spine(node, PRECEDENCE)
            self.fuel += len(spine)
            fact = self.fact_of(first)
            for step in spine:
                fact = self._operation(step, fact)
            return fact
        self.fuel += 1
        if isinstance(node, Literal):
            return Fact.of(node.value)
        if isinstance(node, Name):
            if variable := self.variable(node):
                variable.is_read = True
            return variable.fact if variable else UNKNOWN
        if isinstance(node, Call):
            return self.call(node)
        assert isinstance(node, Unary)
        if node.operator == "!":
            self.typed(node.operand, Kind.BOOLEAN)
            return BOOLEAN
        operand = self.typed(node.operand, Kind.INTEGER)
        return integers(-operand.high, -operand.low)

    def typed(self, node: Expression, kind: Kind) -> Fact:
        return self._expect(self.fact_of(node), kind, node)

    def variable(self, node: Name, *, is_assigned: bool = False) -> Variable | None:
        variable = self.scopes.visible.get(node.name)
        if variable is None and len(self.findings) < MAX_FINDINGS:
            self.undefined(node, self.suggestion(node.name, is_assigned))
        return variable

    def undefined(self, node: Name, hint: str | None) -> None:
        self.error("E0201", f"`{excerpt(node.name)}` is not defined", node.span, hint)

    def suggestion(self, name: str, is_assigned: bool) -> str | None:
        known = islice(reversed(self.scopes.visible), _MOST_NAMES_COMPARED)
        declare = f"declare it first, with `let {excerpt(name)} = ...;`" if is_assigned else None
        return nearest(name, (*known, "true", "false")) or declare

    def wrong_type(self, message: str, span: Span, hint: str | None = None) -> None:
        self.error("E0202", message, span, hint)

    def arithmetic(self, node: Binary, left: Fact, right: Fact) -> Fact:
        left = self._expect(left, Kind.INTEGER, node.left)
        right = self._expect(right, Kind.INTEGER, node.right)
        if node.operator in "/%" and right.low == right.high == 0:
            if not self.guards:
                self.error("E0203", "division by zero", node.span)
            elif isinstance(node.right, Literal):
                self.warn("W0104", "this divides by zero whenever it is reached", node.span)
        return arithmetic(node.operator, left, right)

    def _operation(self, node: Binary, left: Fact) -> Fact:
        operator = node.operator
        if operator in LOGICAL:
            self._expect(left, Kind.BOOLEAN, node.left)
            self.guards += 1
            self.typed(node.right, Kind.BOOLEAN)
            self.guards -= 1
            return BOOLEAN
        right = self.fact_of(node.right)
        if operator not in ORDERS:
            return self.arithmetic(node, left, right)
        if operator in ORDERING:
            left = self._expect(left, Kind.INTEGER, node.left)
            right = self._expect(right, Kind.INTEGER, node.right)
        elif left.kind is not right.kind and None not in (left.kind, right.kind):
            self.wrong_type(f"`{operator}` needs two integers or two booleans", node.span)
        if left.kind is right.kind is Kind.INTEGER:
            self._judge(Comparison(node, left, right))
        return BOOLEAN

    def _judge(self, comparison: Comparison) -> None:
        if self.compared(comparison):
            return
        orders, reason = self.orders_of(comparison.left, comparison.right)
        if orders & ORDERS[comparison.node.operator]:
            reason = out_of_range(comparison, self.text_of)
        if reason:
            self.never_holds(comparison.node, reason)
        else:
            self.comparisons[comparison.node.span] = comparison

    def never_holds(self, node: Expression, reason: str) -> None:
        self.warn("W0103", f"`{self.text_of(node)}` can never hold", node.span, reason)

    def _expect(self, fact: Fact, kind: Kind, node: Expression) -> Fact:
        if fact.kind is kind:
            return fact
        if fact.kind is not None:
            hint = None
            if kind is Kind.BOOLEAN:
                hint = f"compare it with something, as in `{self.text_of(node)} != 0`"
            elif isinstance(node, Binary) and node.operator in ORDERING:
                hint = "comparisons do not chain: write `a < b && b < c`"
            self.wrong_type(f"expected {kind.noun}, found {fact.kind.noun}", node.span, hint)
        return UNKNOWN
