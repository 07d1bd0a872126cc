"""Analyses prooflite."""

from kit import CapabilityTable, DiagnosticError
from languages.core import analysis
from languages.core.analysis import Analysis
from languages.core.facts import UNKNOWN, Fact
from languages.core.flow import Flow
from languages.core.tree import Call, Statement
from languages.prooflite.grammar import Print, ProofParser, parse
from languages.prooflite.hosts import NO_HOST, TYPES, Host, not_a_capability, read_table


def analyse(source: str, host: Host = NO_HOST) -> Analysis:
    try:
        table = read_table(host)
    except DiagnosticError as error:
        return Analysis([error.diagnostic])

    def follow(body: list[Statement], types_may_change: bool) -> Flow:
        flow = _ProofFlow(source, table, types_may_change)
        flow.block(body)
        return flow

    return analysis.analyse(source, parse, lambda errors: ProofParser(source, errors), follow)


class _ProofFlow(Flow):
    def __init__(self, source: str, table: CapabilityTable, types_may_change: bool) -> None:
        super().__init__(source, types_may_change=types_may_change)
        self._table = table

    def own_statement(self, node: Statement) -> None:
        assert isinstance(node, Print)
        self.fact_of(node.value)

    def call(self, node: Call) -> Fact:
        facts = [self.fact_of(argument) for argument in node.arguments]
        capability = self._table.find(node.function.name)
        if capability is None or capability.result is None:
            self.findings.append(not_a_capability(node.function, self._table))
            return UNKNOWN
        if len(facts) != len(capability.params):
            self.findings.append(capability.wrong_count(len(facts), node.span))
        for position, (fact, symbol) in enumerate(zip(facts, capability.params, strict=False)):
            if fact.kind not in (None, TYPES[symbol]):
                self.findings.append(capability.wrong_type(position, node.arguments[position].span))
        self.fuel += capability.cost
        self.impure_calls += 1
        return Fact(TYPES[capability.result])
