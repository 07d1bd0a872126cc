"""Lowers `signal` and the market builtins."""

from functools import partial
from typing import NamedTuple

from languages.core.lowering import Lowering
from languages.core.slots import Kind, Slot
from languages.core.tree import Call, Statement
from languages.stratlite.builtins import FIELDS, INDICATORS, SIDES, Indicator
from languages.stratlite.grammar import Signal, out_of_reach, window_of

# Registers that a strategy shares with whatever drives it. They follow the assembler's own.
TARGET, POSITION, ENTRY_PRICE = 1, 2, 3
# In place of a row: this indicator has no column, and is computed each time it is asked for.
ON_DEMAND = -1


class IndicatorRequest(NamedTuple):
    indicator: Indicator
    register: int


class StratLowering(Lowering):
    def __init__(self, lookback: int, *, profiled: bool = False) -> None:
        super().__init__(profiled=profiled)
        self.lookback = lookback

    def reset(self) -> None:
        super().reset()
        shared = [self.code.register() for _ in range(3)]
        assert shared == [TARGET, POSITION, ENTRY_PRICE]
        # For each indicator, the register that names its row of the history.
        self.row_registers: dict[Indicator, int] = {}

    def own_statement(self, node: Statement) -> None:
        assert isinstance(node, Signal)
        self.code.move(TARGET, self.code.constant(SIDES[node.side]))

    def call(self, node: Call) -> Slot:
        function = node.function.name
        if not node.arguments:
            return Slot(POSITION if function == "position" else ENTRY_PRICE, Kind.INTEGER)
        (argument,) = node.arguments
        result = self.code.register()
        fault = partial(out_of_reach, function, self.lookback, argument.span)
        if function in FIELDS:
            offset = self.integer(argument)
            row = self.code.constant(FIELDS.index(function))
            self.code.recall(result, row, offset, fault)
        else:
            indicator = Indicator(INDICATORS.index(function), window_of(argument))
            if indicator not in self.row_registers:
                self.row_registers[indicator] = self.code.register(ON_DEMAND)
            self.code.burn(indicator.window, node.span)
            row, now = self.row_registers[indicator], self.code.constant(0)
            self.code.recall(result, row, now, fault, IndicatorRequest(indicator, result))
        return Slot(result, Kind.INTEGER)
