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
    code: Integers,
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
        at = _index(address)
        op, cost = code[at, 0], code[at, 1]
        if cost > fuel:
            return Stop.DRY.value, address, fuel
        fuel -= cost
        a = code[at, 2]
        left, right = registers[_index(code[at, 3])], registers[_index(code[at, 4])]

        if op == Op.MOVE.value:
            registers[_index(a)] = left
        elif op == Op.ADD.value:
            result, overflowed = checked_add(left, right)
            if overflowed:
                return Stop.OVERFLOW.value, address, fuel
            registers[_index(a)] = result
        elif op == Op.SUBTRACT.value:
            result, overflowed = checked_subtract(left, right)
            if overflowed:
                return Stop.OVERFLOW.value, address, fuel
            registers[_index(a)] = result
        elif op == Op.MULTIPLY.value:
            result, overflowed = checked_multiply(left, right)
            if overflowed:
                return Stop.OVERFLOW.value, address, fuel
            registers[_index(a)] = result
        elif op == Op.DIVIDE.value or op == Op.REMAINDER.value:
            if right == 0:
                return Stop.ZERO_DIVISOR.value, address, fuel
            if right == -1 and left == INT_MIN:
                return Stop.OVERFLOW.value, address, fuel
            if op == Op.DIVIDE.value:
                registers[_index(a)] = truncated_divide(left, right)
            else:
                registers[_index(a)] = truncated_remainder(left, right)
        elif op == Op.JUMP.value:
            address = a
            continue
        elif op == Op.JUMP_EQUAL.value:
            if left == right:
                address = a
                continue
        elif op == Op.JUMP_UNEQUAL.value:
            if left != right:
                address = a
                continue
        elif op == Op.JUMP_LESS.value:
            if left < right:
                address = a
                continue
        elif op == Op.JUMP_AT_MOST.value:
            if left <= right:
                address = a
                continue
        elif op == Op.COUNT_DOWN.value:
            registers[_index(code[at, 3])] = left - 1
            if left > 1:
                address = a
                continue
        elif op == Op.RECALL.value:
            # As an unsigned number, a step into the future is beyond any reach.
            if _index(right) > _index(reach):
                return Stop.FAILED.value, address, fuel
            if _index(left) >= _index(history.shape[0]):
                return Stop.REQUESTED.value, address, fuel
            registers[_index(a)] = history[_index(left), _index(now - right)]
        elif op == Op.PRINT.value:
            used = prints[0] + 2
            prints[0], prints[used - 1], prints[used] = used, registers[_index(a)], left
            if used + 2 >= len(prints):
                return Stop.PRINTS_FULL.value, address, fuel
        elif op == Op.HALT.value:
            return Stop.HALTED.value, address, fuel
        elif op == Op.REQUEST.value:
            return Stop.REQUESTED.value, address, fuel
        elif op == Op.FAIL.value:
            return Stop.FAILED.value, address, fuel
        address += 1
