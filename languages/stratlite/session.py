"""A live session: a strategy that is handed one closed candle at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kit import Diagnostic, DiagnosticError, Fuel, History, Machine
from languages.stratlite.builtins import DEFAULT_FUEL, FIELDS
from languages.stratlite.lowering import ENTRY_PRICE, ON_DEMAND, POSITION, TARGET, IndicatorRequest
from languages.stratlite.series import Candle, as_fields, first_incoherent, incoherent
from languages.stratlite.strategy import Strategy


class Holding(NamedTuple):
    """What `position()` and `entry_price()` answer."""

    position: int = 0
    entry_price: int = 0


@dataclass(frozen=True)
class Step:
    """What one bar did. `target` is the position wanted from the next open: -1, 0 or 1."""

    target: int
    evaluated: bool
    fuel_used: int = 0
    error: Diagnostic | None = None


class Session:
    """Holds only `lookback` bars, so it can run for ever."""

    def __init__(
        self,
        strategy: Strategy,
        *,
        fuel: int = DEFAULT_FUEL,
        slippage: Callable[[int], int] = lambda _price: 0,
    ) -> None:
        self.strategy = strategy
        self.holding = Holding()
        self.bars_seen = 0
        self._fuel, self._slippage = fuel, slippage
        self._machine = Machine(strategy.program)
        self._window = np.zeros((len(FIELDS), strategy.lookback + 1), np.int64)

    @property
    def target(self) -> int:
        return self._machine.read(TARGET)

    @property
    def variables(self) -> dict[str, int | bool]:
        return {name: slot.read(self._machine) for name, slot in self.strategy.variables.items()}

    def step(
        self, candle: Candle, holding: Holding | None = None, cancel: Event | None = None
    ) -> Step:
        """Runs the strategy on a candle that has just closed.

        Pass `holding` to report real fills. Without it, the last target is taken to have filled
        at this candle's open, as in a backtest. A bar that faults changes no `var` and no target.
        An impossible candle raises E0301, and is not taken in.
        """
        fields = as_fields([[value] for value in candle])
        if first_incoherent(fields) is not None:
            raise incoherent(self.bars_seen)
        self._window[:, :-1] = self._window[:, 1:]
        self._window[:, -1:] = fields
        self.bars_seen += 1
        self.holding = self._filled_at(candle.open) if holding is None else holding
        lookback = self.strategy.lookback
        if self.bars_seen <= lookback:
            return Step(self.target, evaluated=False)

        fuel, committed = Fuel(self._fuel), self._machine.registers
        self._machine.registers = committed.copy()
        error = None
        try:
            history = History(self._window, lookback, lookback)
            run_bar(self._machine, history, self.holding, fuel, cancel)
            committed = self._machine.registers
        except DiagnosticError as fault:
            error = fault.diagnostic
        finally:
            self._machine.registers = committed
        return Step(self.target, True, fuel.used, error)

    def resume(
        self, fields: NDArray[np.int64], registers: NDArray[np.int64], holding: Holding
    ) -> None:
        """Goes on from a backtest of this strategy over `fields`, which left these registers."""
        self._window[:] = fields[:, -self._window.shape[1] :]
        self._machine.registers[:] = registers
        self._machine.registers[[*self.strategy.row_registers.values()]] = ON_DEMAND
        self.bars_seen, self.holding = fields.shape[1], holding

    def _filled_at(self, price: int) -> Holding:
        if self.target == self.holding.position:
            return self.holding
        side = self.target
        return Holding(side, price + side * self._slippage(price) if side else 0)


def run_bar(
    machine: Machine, history: History, holding: Holding, fuel: Fuel, cancel: Event | None
) -> None:
    """Runs lowered stratlite once, computing each indicator as it is asked for."""
    from languages.stratlite.indicators import fill_indicator

    def serve(request: object) -> None:
        assert isinstance(request, IndicatorRequest)
        out = machine.registers[request.register : request.register + 1]
        fill_indicator(*request.indicator, history.rows, history.now, out)

    machine.registers[POSITION], machine.registers[ENTRY_PRICE] = holding
    machine.run(fuel, serve=serve, history=history, cancel=cancel)
