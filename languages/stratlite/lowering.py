"""Lowers `signal` and the market builtins."""

from dataclasses import dataclass

from kit import Diagnostic
from languages.core.lowering import Lowering
from languages.core.slots import Kind, Slot
from languages.core.tree import Call, Literal, Statement
from languages.stratlite.builtins import FIELDS, INDICATORS, SIDES, Indicator
from languages.stratlite.grammar import Signal, window_of

# Registers that a strategy shares with whatever drives it. They follow the assembler's own.
TARGET, POSITION, ENTRY_PRICE = 1, 2, 3
# In place of a row: this indicator has no column, and is computed each time it is asked for.
ON_DEMAND = -1


@dataclass(frozen=True)
class IndicatorRequest:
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

        def out_of_reach(offset: int) -> Diagnostic:
            message = f"`{function}({offset})` is outside 0 to the lookback, {self.lookback}"
            hint = "the future cannot be read" if offset < 0 else "raise `lookback` to reach it"
            return Diagnostic("E0207", message, argument.span, "run", hint)

        if function in FIELDS:
            offset = self.integer(argument)
            written = argument.value if isinstance(argument, Literal) else None
            if type(written) is int and written > self.lookback:
                self.certain_faults.append(out_of_reach(written))
            row = self.code.constant(FIELDS.index(function))
            self.code.recall(result, row, offset, out_of_reach)
        else:
            indicator = Indicator(INDICATORS.index(function), window_of(argument))
            if indicator not in self.row_registers:
                self.row_registers[indicator] = self.code.register(ON_DEMAND)
            self.code.burn(indicator.window, node.span)
            row, now = self.row_registers[indicator], self.code.constant(0)
            self.code.recall(result, row, now, out_of_reach, IndicatorRequest(indicator, result))
        return Slot(result, Kind.INTEGER)
