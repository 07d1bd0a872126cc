"""The instruction set that every language compiles to.

An instruction is five integers: `op, cost, a, b, c`. The evaluator pays `cost` first. Operands
name 64-bit registers, except that `a` of a jump is an address.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from kit.budgets import Fuel
from kit.diagnostics import Diagnostic, Span

INSTRUCTION_FIELDS = ("op", "cost", "a", "b", "c")
INSTRUCTION_WIDTH = len(INSTRUCTION_FIELDS)


class Op(IntEnum):
    ADD = 1  # a = b + c, and so on; overflow and division by zero fault
    SUBTRACT = 2
    MULTIPLY = 3
    DIVIDE = 4
    REMAINDER = 5
    COUNT_DOWN = 6  # b -= 1, then to a if b > 0
    PRINT = 7  # a, as a boolean if b is not 0
    REQUEST = 8  # leave the machine, and resume after the language has served it
    FAIL = 9  # the instruction's own fault, which may quote c
    PAY = 10  # nothing but its cost
    # The commonest have a bit each, which the evaluator tests faster than it can look up an op.
    HALT = 1 << 4
    MOVE = 1 << 5  # a = b
    RECALL = 1 << 6  # a = history row b, c steps back; a negative row makes it a request
    JUMP_LESS = 1 << 7  # to a, if b < c, and so on
    JUMP_EQUAL = 1 << 8
    JUMP_GREATER = 1 << 9
    JUMP_AT_MOST = JUMP_LESS | JUMP_EQUAL
    JUMP_AT_LEAST = JUMP_GREATER | JUMP_EQUAL
    JUMP_UNEQUAL = JUMP_LESS | JUMP_GREATER
    JUMP = JUMP_LESS | JUMP_EQUAL | JUMP_GREATER


class Stop(IntEnum):
    """Why the evaluator returned."""

    HALTED = 0
    DRY = 1
    REQUESTED = 2
    PRINTS_FULL = 3
    FAILED = 4
    ZERO_DIVISOR = 5
    OVERFLOW = 6


# Words the fault of a FAIL or RECALL, given the value of its operand `c`.
Fault = Callable[[int], Diagnostic]
Burn = tuple[int, Span]


class Usage(NamedTuple):
    """How often one burn was paid, and the fuel that this came to."""

    span: Span
    runs: int
    fuel: int


class Program(NamedTuple):
    """Code, the registers' first values, and what explains each way of stopping, by address."""

    code: Sequence[int]
    registers: Sequence[int]
    burns: Sequence[Sequence[Burn]]
    spans: Mapping[int, Span]
    faults: Mapping[int, Fault]
    requests: Mapping[int, object]
    # In a profiled program, the register that counts the payments at each address.
    counters: Mapping[int, int]

    def cost(self, address: int) -> int:
        return self.code[address * INSTRUCTION_WIDTH + 1]

    def explain(
        self, stop: int, address: int, register: Callable[[int], int], fuel: Fuel
    ) -> Diagnostic:
        """The fault behind a stop. When fuel ran out, `fuel` pays for the nodes that it could."""
        if stop == Stop.DRY:
            span = next(span for amount, span in self.burns[address] if not fuel.burn(amount))
            return Diagnostic("E0206", f"out of fuel: the limit is {fuel.limit:,}", span, "run")
        if stop == Stop.FAILED:
            return self.faults[address](register(self.code[address * INSTRUCTION_WIDTH + 4]))
        if stop == Stop.ZERO_DIVISOR:
            return Diagnostic("E0203", "division by zero", self.spans[address], "run")
        return Diagnostic("E0204", "the result does not fit in 64 bits", self.spans[address], "run")
