"""Runs a program on the evaluator, a slice of fuel at a time, so that it can be interrupted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from threading import Event

import numpy as np
from numpy.typing import NDArray

from kit.budgets import ByteBudget, Fuel
from kit.bytecode import INSTRUCTION_FIELDS, Program, Stop, Usage
from kit.diagnostics import DiagnosticError

# Milliseconds of work. Between slices Python handles Ctrl-C and looks at `cancel`.
FUEL_SLICE = 1 << 22
_PRINTS_PER_FLUSH = 512
_INSTRUCTION = np.dtype([(name, np.int64) for name in INSTRUCTION_FIELDS])
_HALTED, _REQUESTED = Stop.HALTED, Stop.REQUESTED


class Cancelled(Exception):
    """The caller set the `cancel` event. This says nothing about the program."""


def stop_if_set(cancel: Event | None) -> None:
    if cancel is not None and cancel.is_set():
        raise Cancelled


@dataclass(frozen=True)
class History:
    """Rows of values over time. A program sees column `now`, and `reach` columns before it."""

    rows: NDArray[np.int64]
    now: int
    reach: int

    def __post_init__(self) -> None:
        if not 0 <= self.reach <= self.now < self.rows.shape[1]:
            raise ValueError("the history does not cover its reach")


_NO_HISTORY = History(np.zeros((0, 1), np.int64), 0, 0)


class Machine:
    """One program and its registers, which keep their values from one `run` to the next."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.code = np.array(program.code, np.int64).view(_INSTRUCTION)
        self.registers = np.array(program.registers, np.int64)
        self.prints = np.zeros(1 + 2 * _PRINTS_PER_FLUSH, np.int64)

    def read(self, register: int) -> int:
        return self.registers.item(register)

    def profile(self) -> list[Usage]:
        """Every burn of a profiled program, summed over all runs so far."""
        counts = self.registers.tolist() if self.program.counters else []
        return [
            Usage(span, counts[counter], counts[counter] * amount)
            for address, counter in self.program.counters.items()
            for amount, span in self.program.burns[address]
        ]

    def run(
        self,
        fuel: Fuel,
        *,
        entry: int = 0,
        output: ByteBudget | None = None,
        serve: Callable[[object], None] | None = None,
        history: History = _NO_HISTORY,
        cancel: Event | None = None,
    ) -> None:
        """Runs to a halt, or raises the fault. Either way `fuel` and `output` are up to date."""
        if not 0 <= entry < len(self.code):
            raise ValueError("the entry is not an address in this program")
        fixed = self.code, self.registers, self.prints, history.rows, history.now, history.reach
        execute, program, address = _evaluator(), self.program, entry
        while True:
            stop_if_set(cancel)
            grant = min(fuel.remaining, FUEL_SLICE + program.cost(address))
            stop, address, left = execute(*fixed, address, grant)
            fuel.burn(grant - left)
            if self.prints[0]:
                self._flush(output)
            if stop == _HALTED:
                return
            if stop == _REQUESTED:
                if serve is None:
                    raise ValueError("the program makes requests, so `run` needs `serve`")
                serve(program.requests[address])
                address += 1
            elif stop == Stop.PRINTS_FULL:
                address += 1
            elif stop != Stop.DRY or program.cost(address) > fuel.remaining:
                raise DiagnosticError(program.explain(stop, address, self.read, fuel))

    def _flush(self, output: ByteBudget | None) -> None:
        if output is not None and not output.clipped:
            cells = self.prints[1 : 1 + self.prints[0]].tolist()
            pairs = zip(cells[::2], cells[1::2], strict=True)
            output.write("".join(f"{show(bool(v) if is_bool else v)}\n" for v, is_bool in pairs))
        self.prints[0] = 0


@cache
def _evaluator() -> Callable[..., tuple[int, int, int]]:
    """Late, because it loads numba."""
    from kit.evaluator import execute

    return execute


def show(value: int | bool | str) -> str:
    """A value as programs print it."""
    return str(value).lower() if isinstance(value, bool) else str(value)
