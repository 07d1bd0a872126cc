"""Follows every path through a body at once, for its mistakes and its worst-case fuel."""

from collections.abc import Container, Iterable

from kit import Span
from kit.text import excerpt
from languages.core.conditions import contradictions
from languages.core.expression_flow import ExpressionFlow, Variable
from languages.core.facts import Fact, integers
from languages.core.slots import Kind
from languages.core.tree import (
    Assign,
    Broken,
    Declaration,
    If,
    Let,
    Name,
    Repeat,
    Statement,
    find_all,
)
from languages.core.writes import writes_of

# A count that may be this large is limited only by the size of an integer or a price.
_UNLIMITED_COUNT = 2**40

Changes = dict[Variable, Fact]


class Flow(ExpressionFlow):
    """A language overrides `own_statement`."""

    def __init__(self, source: str, *, types_may_change: bool = False) -> None:
        super().__init__(source)
        # Few programs change a variable's type, so the first pass takes it that none does.
        self._types_may_change, self.saw_type_change = types_may_change, False
        # The first loop whose count has no bound.
        self.unbounded: Span | None = None
        self.depth = 0
        # The depth of the innermost loop's body, and how many guards stood around that.
        self.loop_depth = self.loop_guards = 0
        self._declared: list[Variable] = []
        # For each variable that the current branch assigns, what was known before it.
        self._before: Changes = {}

    def own_statement(self, node: Statement) -> None:
        raise TypeError(f"no analysis for {type(node).__name__}")

    def declare_lasting(
        self, declarations: Iterable[Declaration], assigned: Container[str]
    ) -> None:
        """Binds the variables that outlive a run, and so may hold whatever is assigned to them."""
        for each in declarations:
            fact = Fact.of(each.initial.value)
            self._bind(each.target, self._loosened(fact) if each.target.name in assigned else fact)

    def block(self, body: Iterable[Statement]) -> None:
        self.depth += 1
        with self.scopes:
            for node in body:
                self.fuel += 1
                self.statement(node)
        self.depth -= 1

    def statement(self, node: Statement) -> None:
        if isinstance(node, Let):
            self._let(node)
        elif isinstance(node, Assign):
            fact = self.fact_of(node.value)
            if variable := self.variable(node.target, is_assigned=True):
                self.saw_type_change |= fact.kind not in (None, variable.fact.kind)
                self._set(variable, fact)
        elif isinstance(node, If):
            self._conditional(node)
        elif isinstance(node, Repeat):
            self._repeat(node)
        elif isinstance(node, Broken):
            for block in node.blocks:
                self._loop(block, Fact(Kind.INTEGER))
        else:
            self.own_statement(node)

    def branch(self, body: list[Statement]) -> Changes:
        """What `body` would change. Nothing is changed yet."""
        outer, self._before = self._before, {}
        self.guards += 1
        self.block(body)
        self.guards -= 1
        changes = {variable: variable.fact for variable in self._before}
        for variable, fact in self._before.items():
            variable.fact = fact
        self._before = outer
        return changes

    def report_unused(self) -> None:
        for variable in self._declared:
            name, span = excerpt(variable.declared.name), variable.declared.span
            if variable.is_read or name.startswith("_"):
                continue
            if variable.hides and variable.hides.depth < variable.depth:
                self._warn_of_shadow(variable)
            else:
                self.warn(
                    "W0101", f"`{name}` is never read", span, f"remove it, or call it `_{name}`"
                )

    def _let(self, node: Let) -> None:
        variable = self._bind(node.target, self.fact_of(node.value))
        hidden = variable.hides
        # It is meant to last if it stands outside this loop, or outside the run.
        is_lasting = hidden and (hidden.depth < self.loop_depth or not hidden.depth)
        if is_lasting and any(n.name == node.target.name for n in find_all(node.value, Name)):
            variable.is_read = True
            self._warn_of_shadow(variable)

    def _bind(self, name: Name, fact: Fact) -> Variable:
        variable = Variable(name, fact, self.depth, hides=self.scopes.visible.get(name.name))
        self.scopes.bind(name.name, variable)
        self._declared.append(variable)
        return variable

    def _warn_of_shadow(self, variable: Variable) -> None:
        name = excerpt(variable.declared.name)
        message = f"this `let` makes a new `{name}`, and leaves the outer one unchanged"
        self.warn("W0102", message, variable.declared.span, f"drop the `let`: `{name} = ...;`")

    def _set(self, variable: Variable, fact: Fact) -> None:
        self._before.setdefault(variable, variable.fact)
        variable.fact = fact

    def _loosened(self, fact: Fact) -> Fact:
        return Fact(None if self._types_may_change else fact.kind)

    def _conditional(self, node: If) -> None:
        outcomes, worst, guards, impure_calls = [], 0, self.guards, self.impure_calls
        for condition, body in (*node.arms, (None, node.otherwise)):
            if condition:
                self.typed(condition, Kind.BOOLEAN)
            tested, self.guards = self.fuel, guards + 1
            outcomes.append(self.branch(body) if body else {})
            worst, self.fuel = max(worst, self.fuel), tested
        self.fuel, self.guards = worst, guards
        self._merge(outcomes)
        if self.impure_calls == impure_calls:
            for part, reason in contradictions(node, self.comparisons, self.source):
                self.never_holds(part, reason)

    def _merge(self, outcomes: list[Changes]) -> None:
        merged: dict[Variable, tuple[Fact, int]] = {}
        for changes in outcomes:
            for variable, fact in changes.items():
                so_far, count = merged.get(variable, (fact, 0))
                merged[variable] = so_far.joined(fact), count + 1
        for variable, (fact, count) in merged.items():
            self._set(variable, fact if count == len(outcomes) else fact.joined(variable.fact))

    def _repeat(self, node: Repeat) -> None:
        count = self.typed(node.count, Kind.INTEGER)
        if count.high < 0 and not self.guards:
            self.error("E0205", f"`repeat` cannot run {count.high} times", node.count.span)
        if count.high >= _UNLIMITED_COUNT and count.low != count.high and not self.unbounded:
            self.unbounded = node.span[0], node.count.span[1]
        before = self.fuel
        self._loop(node.body, count)
        self.fuel = before + max(count.high, 0) * (1 + self.fuel - before)

    def _loop(self, body: list[Statement], count: Fact) -> None:
        earlier_passes = max(count.high - 1, 0)
        for name, steps in writes_of(body).items():
            if variable := self.scopes.visible.get(name):
                fact = variable.fact
                if steps is None or fact.kind is not Kind.INTEGER:
                    self._set(variable, self._loosened(fact))
                else:
                    down, up = (step * earlier_passes for step in steps)
                    self._set(variable, integers(fact.low + down, fact.high + up))
        outer = self.loop_depth, self.loop_guards
        self.loop_depth, self.loop_guards = self.depth + 1, self.guards + 1
        changes = self.branch(body)
        self.loop_depth, self.loop_guards = outer
        self._merge([changes] if count.low > 0 else [changes, {}])
