from threading import Event

import numpy as np
import pytest

from kit import (
    Assembler,
    ByteBudget,
    Cancelled,
    Diagnostic,
    DiagnosticError,
    Fuel,
    History,
    Label,
    Machine,
    Op,
)
from kit.machine import FUEL_SLICE


def countdown(passes, cost=1):
    code, top = Assembler(), Label()
    counter = code.register(passes)
    code.place(top)
    code.burn(cost, (0, 1))
    code.jump(top, Op.COUNT_DOWN, counter)
    return Machine(code.finish())


def test_fuel_is_exact_across_slices():
    fuel = Fuel(3 * FUEL_SLICE + 5)
    countdown(fuel.limit).run(fuel)
    assert fuel.remaining == 0
    with pytest.raises(DiagnosticError, match="E0206"):
        countdown(fuel.limit + 1).run(Fuel(fuel.limit))


def test_one_cost_may_be_larger_than_a_slice():
    fuel = Fuel(10**15)
    countdown(3, cost=10**12).run(fuel)
    assert fuel.used == 3 * 10**12


def test_a_long_run_can_be_cancelled():
    class AfterThreeSlices(Event):
        looks = 0

        def is_set(self):
            self.looks += 1
            return self.looks > 3

    fuel = Fuel(2**63 - 1)
    with pytest.raises(Cancelled):
        countdown(2**62).run(fuel, cancel=AfterThreeSlices())
    assert 0 < fuel.used < 4 * FUEL_SLICE


def test_a_loop_that_burns_nothing_cannot_be_assembled():
    with pytest.raises(ValueError, match="must burn fuel"):
        countdown(1, cost=0)


def test_unsafe_code_cannot_be_assembled():
    with pytest.raises(ValueError, match="not a register"):
        Assembler().move(0, 99)
    code = Assembler()
    code.jump(Label())
    with pytest.raises(ValueError, match="not placed"):
        code.finish()


@pytest.mark.parametrize(("back", "value"), [(0, 12), (1, 11), (2, None), (-1, None)])
def test_history_reaches_neither_the_future_nor_too_far_back(back, value):
    code = Assembler()
    result = code.register()
    code.recall(result, code.constant(0), code.constant(back), lambda k: Diagnostic("X", str(k)))
    machine, history = Machine(code.finish()), History(np.array([[10, 11, 12, 13]]), now=2, reach=1)
    if value is None:
        with pytest.raises(DiagnosticError, match=str(back)):
            machine.run(Fuel(0), history=history)
    else:
        machine.run(Fuel(0), history=history)
        assert machine.read(result) == value


def test_a_byte_budget_never_keeps_half_a_character():
    budget = ByteBudget(4)
    budget.write("ab")
    assert not budget.clipped
    budget.write("世x")
    assert (budget.text, budget.clipped) == ("ab", True)
