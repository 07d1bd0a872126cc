"""Lowers `print` and host calls."""

from dataclasses import dataclass

from kit import Capability, CapabilityTable, Span
from languages.core.lowering import Lowering
from languages.core.slots import Slot
from languages.core.tree import Call, Statement
from languages.prooflite.grammar import Print
from languages.prooflite.hosts import TYPES, not_a_capability


@dataclass(frozen=True)
class HostCall:
    capability: Capability
    arguments: list[Slot]
    result: Slot
    span: Span


class ProofLowering(Lowering):
    def __init__(self, table: CapabilityTable, *, profiled: bool = False) -> None:
        super().__init__(profiled=profiled)
        self._table = table

    def own_statement(self, node: Statement) -> None:
        assert isinstance(node, Print)
        value = self.value(node.value)
        self.code.print(value.register, self.tag(value))

    def call(self, node: Call) -> Slot:
        function = node.function
        capability = self._table.find(function.name)
        if capability is None or capability.result is None:
            return self.fault(not_a_capability(function, self._table))
        arguments = [self.value(argument) for argument in node.arguments]
        if len(arguments) != len(capability.params):
            return self.fault(capability.wrong_count(len(arguments), node.span))
        for position, symbol in enumerate(capability.params):
            mismatch = capability.wrong_type(position, node.arguments[position].span)
            self.require_same_kind(arguments[position], Slot(0, TYPES[symbol]), mismatch)
        result = Slot(self.code.register(), TYPES[capability.result])
        self.code.burn(capability.cost, node.span)
        self.code.request(HostCall(capability, arguments, result, node.span))
        return result
