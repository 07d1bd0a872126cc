"""The one evaluator: a register machine, compiled by numba. `Machine` is its Python face."""

import numpy as np
from numpy.typing import NDArray

from kit.budgets import INT_MIN
from kit.bytecode import Op, Stop
from kit.native import (
    checked_add,
    checked_multiply,
    checked_subtract,
    hot_loop,
    truncated_divide,
    truncated_remainder,
)

Integers = NDArray[np.int64]

# Indexing by an unsigned number skips numba's test for a negative index.
_index = np.uint64


@hot_loop
def execute(
    code: NDArray[np.void],
    registers: Integers,
    prints: Integers,
    history: Integers,
    now: int,
    reach: int,
    address: int,
    fuel: int,
) -> tuple[int, int, int]:
    """Runs from `address` until something stops it. Gives `(stop, address, fuel left)`.

    After `Stop.DRY` the instruction has neither run nor been paid for, so it can be resumed.
    `prints[0]` counts the cells that follow it: pairs of a value and whether it is a boolean.
    """
    while True:
        instruction = code[_index(address)]
        op, cost = instruction["op"], instruction["cost"]
        if cost > fuel:
            return Stop.DRY.value, address, fuel
        fuel -= cost
        a, b, c = instruction["a"], _index(instruction["b"]), _index(instruction["c"])

        # Each op loads its own operands: the processor can then learn which must wait for a store.
        if op & Op.RECALL.value:
            row, back = _index(registers[b]), registers[c]
            # As an unsigned number, a step into the future is beyond any reach.
            if _index(back) > _index(reach):
                return Stop.FAILED.value, address, fuel
            if row >= _index(history.shape[0]):
                return Stop.REQUESTED.value, address, fuel
            registers[_index(a)] = history[row, _index(now - back)]
        elif op & Op.HALT.value:
            return Stop.HALTED.value, address, fuel
        elif op & Op.JUMP.value:
            left, right = registers[b], registers[c]
            if op & (Op.JUMP_LESS.value << ((left >= right) + (left > right))):
                address = a
                continue
        elif op & Op.MOVE.value:
            registers[_index(a)] = registers[b]
        elif op <= Op.REMAINDER.value:
            result, failed = _arithmetic(op, registers[b], registers[c])
            if failed:
                stop = Stop.OVERFLOW if registers[c] else Stop.ZERO_DIVISOR
                return stop.value, address, fuel
            registers[_index(a)] = result
        elif op == Op.COUNT_DOWN.value:
            registers[b] -= 1
            if registers[b] > 0:
                address = a
                continue
        elif op == Op.PRINT.value:
            used = prints[0] + 2
            prints[0], prints[used - 1], prints[used] = used, registers[_index(a)], registers[b]
            if used + 2 >= len(prints):
                return Stop.PRINTS_FULL.value, address, fuel
        elif op == Op.REQUEST.value:
            return Stop.REQUESTED.value, address, fuel
        elif op == Op.FAIL.value:
            return Stop.FAILED.value, address, fuel
        address += 1


@hot_loop
def _arithmetic(op: int, left: int, right: int) -> tuple[int, bool]:
    """The result, and whether there is none."""
    if op == Op.ADD.value:
        return checked_add(left, right)
    if op == Op.SUBTRACT.value:
        return checked_subtract(left, right)
    if op == Op.MULTIPLY.value:
        return checked_multiply(left, right)
    if right == 0 or (right == -1 and left == INT_MIN):
        return 0, True
    if op == Op.DIVIDE.value:
        return truncated_divide(left, right), False
    return truncated_remainder(left, right), False
