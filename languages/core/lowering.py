"""Lowers the shared statements to bytecode."""

from collections.abc import Iterable, Mapping
from typing import Self

from kit import Diagnostic, Label, Op, Span
from languages.core.expressions import ExpressionLowering
from languages.core.slots import Kind, Slot
from languages.core.tree import Assign, Expression, If, Let, Repeat, Statement, Value


class _TypeChanged(Exception):
    """An assignment gives a variable another type, so variables need run-time tags."""


class Lowering(ExpressionLowering):
    """A language overrides `own_statement` and `call`."""

    def __init__(self, *, profiled: bool = False) -> None:
        super().__init__(profiled=profiled)
        self._tagged = False
        # Where the variables given to `lower` live, even if the body shadows them.
        self.declared: dict[str, Slot] = {}
        # The value of the entry, if it was a bare expression.
        self.result: Slot | None = None

    def lower(self, body: Expression | list[Statement], variables: Mapping[str, Value]) -> Self:
        """Lowers `body` with `variables` in scope. Its own top-level names stay in scope too."""
        try:
            self._top_level(body, variables)
        except _TypeChanged:
            # Few programs do this, so only they pay for tags.
            self.reset()
            self._tagged = True
            self._top_level(body, variables)
        return self

    def own_statement(self, node: Statement) -> None:
        raise TypeError(f"no lowering for {type(node).__name__}")

    def block(self, body: Iterable[Statement]) -> None:
        with self.scopes:
            for node in body:
                self.statement(node)

    def statement(self, node: Statement) -> None:
        self.code.burn(1, node.span)
        if type(node) is Let:
            self._let(node)
        elif type(node) is Assign:
            self._assign(node)
        elif type(node) is If:
            self._conditional(node)
        elif type(node) is Repeat:
            self._repeat(node)
        else:
            self.own_statement(node)

    def new_variable_holding(self, initial: Value) -> Slot:
        return self._new_variable(self.code.register(int(initial)), Kind.of(initial))

    def store(self, variable: Slot, value: Slot) -> None:
        if variable.kind is Kind.TAGGED:
            self.code.move(variable.tag_register, self.tag(value))
        elif variable.kind != value.kind and Kind.NEVER not in (variable.kind, value.kind):
            raise _TypeChanged
        if variable.register != value.register:
            self.code.move(variable.register, value.register)

    def negative_count_span(self, node: Repeat) -> Span:
        return node.count.span

    def _top_level(
        self, body: Expression | list[Statement], variables: Mapping[str, Value]
    ) -> None:
        for name, initial in variables.items():
            self.declared[name] = self.new_variable_holding(initial)
            self.scopes.bind(name, self.declared[name])
        if isinstance(body, Expression):
            self.result = self.value(body)
        else:
            for node in body:
                self.statement(node)

    def _new_variable(self, register: int, kind: Kind) -> Slot:
        if self._tagged:
            return Slot(register, Kind.TAGGED, self.code.register(kind))
        return Slot(register, kind)

    def _let(self, node: Let) -> None:
        register = self.code.register()
        value = self.value(node.value, into=register)
        variable = self._new_variable(register, value.kind)
        self.store(variable, value)
        self.scopes.bind(node.target.name, variable)

    def _assign(self, node: Assign) -> None:
        known = self.scopes.visible.get(node.target.name)
        value = self.value(node.value, into=known.register if known else None)
        self.store(self.variable(node.target), value)

    def _conditional(self, node: If) -> None:
        done = Label()
        for arm in node.arms:
            condition, body = arm
            next_arm = Label()
            self.branch(condition, next_arm, when=False)
            self.block(body)
            if node.otherwise or arm is not node.arms[-1]:
                self.code.jump(done)
            self.code.place(next_arm)
        if node.otherwise:
            self.block(node.otherwise)
        self.code.place(done)

    def _repeat(self, node: Repeat) -> None:
        span = self.negative_count_span(node)

        def negative(count: int) -> Diagnostic:
            return Diagnostic("E0205", f"`repeat` cannot run {count} times", span, "run")

        zero, remaining = self.code.constant(0), self.code.register()
        top, done = Label(), Label()
        self.code.move(remaining, self.integer(node.count))
        self.code.jump(top, Op.JUMP_LESS, zero, remaining)
        self.code.jump(done, Op.JUMP_EQUAL, zero, remaining)
        self.code.fail(negative, quoting=remaining)
        self.code.place(top)
        self.code.burn(1, node.span)
        self.block(node.body)
        self.code.jump(top, Op.COUNT_DOWN, remaining)
        self.code.place(done)
