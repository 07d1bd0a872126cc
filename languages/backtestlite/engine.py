"""Backtests a compiled strategy."""

from dataclasses import replace
from threading import Event

import numpy as np
from numpy.typing import NDArray

from kit import DiagnosticError, Fuel, Machine, Program, run_error
from kit.bytecode import Stop
from kit.machine import stop_if_set
from languages.backtestlite.costs import Costs
from languages.backtestlite.report import TRADE, Report
from languages.stratlite.builtins import DEFAULT_FUEL
from languages.stratlite.lowering import IndicatorRequest
from languages.stratlite.series import Series, incoherent
from languages.stratlite.strategy import Strategy

_FREE = Costs()


def backtest(
    strategy: Strategy,
    series: Series,
    costs: Costs = _FREE,
    *,
    window: range | None = None,
    log_trades: bool = False,
    fuel: int = DEFAULT_FUEL,
    cancel: Event | None = None,
) -> Report:
    """Runs over the bars in `window`, as if there were no others, or else over them all.

    Raises `DiagnosticError` for unusable costs or candles, and at the first faulting bar.
    """
    from languages.backtestlite import bar_loop

    window = range(len(series)) if window is None else window
    _check_inputs(strategy, series, costs, window)
    tank = Fuel(fuel)
    machine = Machine(strategy.program)
    ledgers = bar_loop.new_ledger(window.start, strategy.lookback, fuel, costs)
    equity, positions = np.empty(len(window), np.int64), np.empty(len(window), np.int8)
    # The system commits only as much of this as is written.
    log = np.empty(len(window) if log_trades else 0, TRADE)
    requests = _indicators_by_address(strategy.program)
    arrays = machine.code, machine.registers, machine.prints, requests, series.rows

    with series.columns(strategy.row_registers, window.stop, cancel) as rows:
        for indicator, row in rows.items():
            machine.registers[strategy.row_registers[indicator]] = row
        results = equity, positions, log
        while (stop := bar_loop.run_bars(ledgers, *arrays, *results)) == bar_loop.PAUSED:
            stop_if_set(cancel)

    ledger = dict(zip(ledgers.dtype.names or (), ledgers.item(), strict=True))
    if stop == bar_loop.ACCOUNTS_OVERFLOWED:
        raise run_error("E0302", "the accounts do not fit in 64 bits")
    if stop != Stop.HALTED:
        tank.burn(ledger["fuel_used"])
        fault = strategy.program.explain(stop, ledger["address"], machine.read, tank)
        raise DiagnosticError(replace(fault, message=f"{fault.message} (at bar {ledger['bar']})"))
    return Report(
        bars_seen=len(window),
        bars_evaluated=len(window) - strategy.lookback,
        net_pnl_ticks=ledger["realised"],
        equity_hash=ledger["equity_hash"],
        equity=equity,
        positions=positions,
        window=window,
        log=log[: ledger["trades"]],
        registers=machine.registers,
        profile=machine.profile(),
        **{name: ledger[name] for name in bar_loop.FIGURES},
    )


def _check_inputs(strategy: Strategy, series: Series, costs: Costs, window: range) -> None:
    if not (window.step == 1 and 0 <= window.start <= window.stop <= len(series)):
        raise ValueError("a window is a run of the series' bars")
    if not costs.are_usable:
        message = "costs are whole ticks from 0 to 2^53, or whole millionths up to a million"
        raise run_error("E0304", message)
    if series.first_incoherent is not None:
        raise incoherent(series.first_incoherent)
    if len(window) <= strategy.lookback:
        message = f"a lookback of {strategy.lookback} needs more candles than {len(window)}"
        raise run_error("E0303", message)


def _indicators_by_address(program: Program) -> NDArray[np.int64]:
    table = np.zeros((len(program.burns), 2), np.int64)
    for address, request in program.requests.items():
        if isinstance(request, IndicatorRequest):
            table[address] = request.indicator
    return table
