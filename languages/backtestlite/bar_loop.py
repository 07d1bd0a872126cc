"""The compiled heart of a backtest: fill, run the strategy, mark equity, for bar after bar."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kit.bytecode import Stop
from kit.evaluator import Integers, execute
from kit.hashing import FNV_OFFSET, FNV_PRIME
from kit.machine import FUEL_SLICE
from kit.native import checked_add, checked_subtract, hot_loop
from languages.backtestlite.costs import Costs, charge
from languages.stratlite.builtins import CLOSE, OPEN
from languages.stratlite.indicators import fill_indicator
from languages.stratlite.lowering import ENTRY_PRICE, POSITION, TARGET

# Beside the evaluator's own stops.
PAUSED, ACCOUNTS_OVERFLOWED = -1, -2

_SETTINGS = ("start", "lookback", "fuel", "fee", "fee_ppm", "slippage", "slippage_ppm")
# Enough to resume in the middle of a bar, whose fuel may be any size.
_PROGRESS = ("bar", "address", "fuel_used")
_ACCOUNTS = ("realised", "peak", "overflowed", "entry_bar", "entry_fee", "entry_slippage")
FIGURES = (
    "trades",
    "wins",
    "gross_profit_ticks",
    "gross_loss_ticks",
    "max_drawdown_ticks",
    "bars_in_market",
    "max_fuel_per_bar",
)
_LEDGER = np.dtype(
    [(name, np.int64) for name in (*_SETTINGS, *_PROGRESS, *_ACCOUNTS, *FIGURES)]
    + [("equity_hash", np.uint64)]
)
Ledger = Any
_charge = hot_loop(charge)


def new_ledger(start: int, lookback: int, fuel: int, costs: Costs) -> NDArray[np.void]:
    rates = costs.fee, costs.fee_ppm, costs.slippage, costs.slippage_ppm
    blanks = (0,) * (len(_PROGRESS) - 1 + len(_ACCOUNTS) + len(FIGURES))
    return np.array([(start, lookback, fuel, *rates, start, *blanks, FNV_OFFSET)], _LEDGER)


@hot_loop
def run_bars(
    ledgers: NDArray[np.void],
    code: NDArray[np.void],
    registers: Integers,
    prints: Integers,
    requests: Integers,
    rows: Integers,
    equity: Integers,
    positions: NDArray[np.int8],
    log: NDArray[np.void],
) -> int:
    """Goes on from the ledger's bar for one slice of fuel. Gives `Stop.HALTED` after the last.

    `requests` holds, by address, the kind and window of an indicator that may lack a column.
    `equity` and `positions` begin at the ledger's start. `log` takes as many trades as it can.
    """
    ledger: Ledger = ledgers[0]
    start, lookback, limit = ledger.start, ledger.lookback, ledger.fuel
    first_evaluated, bars = start + lookback, start + len(equity)
    address, used, budget = ledger.address, ledger.fuel_used, FUEL_SLICE
    for bar in range(ledger.bar, bars):
        at, step = np.uint64(bar), np.uint64(bar - start)
        # Only a bar that was paused has used fuel, and it has had its fill.
        if used == 0 and registers[TARGET] != registers[POSITION]:
            _trade(ledger, registers, log, bar, rows[OPEN, at], registers[TARGET])
            if ledger.overflowed:
                return ACCOUNTS_OVERFLOWED

        while bar >= first_evaluated:
            grant = min(limit - used, budget)
            stop, address, left = execute(
                code, registers, prints, rows, bar, lookback, address, grant
            )
            used += grant - left
            budget -= grant - left
            if stop == Stop.HALTED.value:
                ledger.max_fuel_per_bar = max(ledger.max_fuel_per_bar, used)
                address = used = 0
                break
            if stop != Stop.REQUESTED.value:
                ledger.bar, ledger.address, ledger.fuel_used = bar, address, used
                can_pay = code[address]["cost"] <= limit - used
                return PAUSED if stop == Stop.DRY.value and can_pay else stop
            out = registers[code[address]["a"] :][:1]
            fill_indicator(requests[address, 0], requests[address, 1], rows, bar, out)
            address += 1

        position = registers[POSITION]
        positions[step] = position
        ledger.bars_in_market += position != 0
        if bar == bars - 1:
            _trade(ledger, registers, log, bar, rows[CLOSE, at], 0)
        gain = registers[POSITION] * (rows[CLOSE, at] - registers[ENTRY_PRICE])
        equity[step] = _mark(ledger, gain)
        if ledger.overflowed:
            return ACCOUNTS_OVERFLOWED
    return Stop.HALTED.value


@hot_loop
def _trade(
    ledger: Ledger, registers: Integers, log: NDArray[np.void], bar: int, price: int, target: int
) -> None:
    """Closes what is open, then opens `target`. Slippage always works against the order."""
    position, slippage = registers[POSITION], _charge(price, ledger.slippage, ledger.slippage_ppm)
    if position != 0:
        fill = price - position * slippage
        fee = _charge(fill, ledger.fee, ledger.fee_ppm)
        gain = position * (fill - registers[ENTRY_PRICE])
        ledger.realised = _add(ledger, ledger.realised, gain - fee)
        profit = gain - fee - ledger.entry_fee
        if ledger.trades < len(log):
            trade: Ledger = log[ledger.trades]
            trade.side, trade.entry_bar, trade.exit_bar = position, ledger.entry_bar, bar
            trade.entry_price, trade.exit_price = registers[ENTRY_PRICE], fill
            trade.fees, trade.slippage = fee + ledger.entry_fee, slippage + ledger.entry_slippage
            trade.profit = profit
        ledger.trades += 1
        ledger.wins += profit > 0
        ledger.gross_profit_ticks = _add(ledger, ledger.gross_profit_ticks, max(profit, 0))
        ledger.gross_loss_ticks = _add(ledger, ledger.gross_loss_ticks, max(-profit, 0))
    registers[POSITION] = target
    registers[ENTRY_PRICE] = price + target * slippage if target else 0
    if target:
        ledger.entry_bar, ledger.entry_slippage = bar, slippage
        ledger.entry_fee = _charge(registers[ENTRY_PRICE], ledger.fee, ledger.fee_ppm)
        ledger.realised = _add(ledger, ledger.realised, -ledger.entry_fee)


@hot_loop
def _mark(ledger: Ledger, open_gain: int) -> int:
    mark = _add(ledger, ledger.realised, open_gain)
    ledger.peak = max(ledger.peak, mark)
    drawdown, overflowed = checked_subtract(ledger.peak, mark)
    ledger.overflowed |= overflowed
    ledger.max_drawdown_ticks = max(ledger.max_drawdown_ticks, drawdown)
    digest = ledger.equity_hash
    for shift in range(0, 64, 8):
        digest = (digest ^ np.uint64((mark >> shift) & 0xFF)) * np.uint64(FNV_PRIME)
    ledger.equity_hash = digest
    return mark


@hot_loop
def _add(ledger: Ledger, left: int, right: int) -> int:
    total, overflowed = checked_add(left, right)
    ledger.overflowed |= overflowed
    return total
