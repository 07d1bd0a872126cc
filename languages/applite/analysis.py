"""Analyses applite. Its type checker finds the errors in names and types."""

from kit import Span
from languages.applite.grammar import (
    AppParser,
    AppTree,
    BoxWidget,
    ButtonWidget,
    InputWidget,
    LabelWidget,
    parse,
)
from languages.applite.typecheck import type_errors
from languages.core import analysis
from languages.core.analysis import Analysis
from languages.core.facts import STRING, Fact
from languages.core.flow import Flow
from languages.core.slots import Kind
from languages.core.tree import Binary, Name, Statement
from languages.core.writes import Writes, writes_of


def analyse(source: str) -> Analysis:
    def follow(tree: AppTree, _types_may_change: bool) -> Flow:
        flow, assigned = _AppFlow(source), Writes()
        flow.findings += type_errors(tree)
        for button in tree.buttons:
            writes_of(button.handler, assigned)
        flow.declare_lasting(tree.states, assigned)
        flow.block(tree.widgets)
        flow.fuel = max(flow.fuel, flow.costliest_click)
        return flow

    return analysis.analyse(source, parse, lambda errors: AppParser(source, errors), follow)


class _AppFlow(Flow):
    costliest_click = 0
    # The last `+` that joined an integer on to a string.
    _joined_integer: Binary | None = None

    def undefined(self, node: Name, hint: str | None) -> None:
        pass

    def wrong_type(self, message: str, span: Span, hint: str | None = None) -> None:
        pass

    def own_statement(self, node: Statement) -> None:
        match node:
            case LabelWidget():
                self.fact_of(node.value)
            case InputWidget():
                if variable := self.variable(node.state):
                    variable.is_read = True
            case BoxWidget():
                self.block(node.children)
            case ButtonWidget():
                rendering, self.fuel = self.fuel, 0
                self.branch(node.handler)
                self.costliest_click, self.fuel = max(self.costliest_click, self.fuel), rendering

    def arithmetic(self, node: Binary, left: Fact, right: Fact) -> Fact:
        if node.operator != "+" or Kind.STRING not in (left.kind, right.kind):
            return super().arithmetic(node, left, right)
        if right.kind is Kind.INTEGER:
            earlier, self._joined_integer = self._joined_integer, node
            # `"" + a + b` and `text + a + b` are ways of saying that they are to be joined.
            if earlier is node.left and self._follows_words(earlier):
                first, second = self.text_of(earlier.right), self.text_of(node.right)
                message = f"`{first}` and `{second}` are joined as text here, and not added"
                span = earlier.right.span[0], node.span[1]
                self.warn("W0401", message, span, f"to add them, write `({first} + {second})`")
        return STRING

    def _follows_words(self, node: Binary) -> bool:
        before = self.source[node.left.span[0] : node.left.span[1]]
        return before.endswith('"') and before != '""'
