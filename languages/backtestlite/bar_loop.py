"""The compiled heart of a backtest: fill, run the strategy, mark equity, for bar after bar."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kit.bytecode import Stop
from kit.evaluator import Integers, execute
from kit.hashing import FNV_OFFSET, FNV_PRIME
from kit.machine import FUEL_SLICE
from kit.native import checked_add, checked_subtract, hot_loop
from languages.stratlite.builtins import CLOSE, OPEN
from languages.stratlite.indicators import fill_indicator
from languages.stratlite.lowering import ENTRY_PRICE, POSITION, TARGET

# Beside the evaluator's own stops.
PAUSED, ACCOUNTS_OVERFLOWED = -1, -2

_SETTINGS = ("lookback", "fuel", "fee", "slippage")
# Enough to resume in the middle of a bar, whose fuel may be any size.
_PROGRESS = ("bar", "address", "fuel_used")
_ACCOUNTS = ("realised", "peak", "overflowed")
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


def new_ledger(lookback: int, fuel: int, fee: int, slippage: int) -> NDArray[np.void]:
    blanks = (0,) * (len(_PROGRESS) + len(_ACCOUNTS) + len(FIGURES))
    return np.array([(lookback, fuel, fee, slippage, *blanks, FNV_OFFSET)], _LEDGER)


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
) -> int:
    """Goes on from the ledger's bar for one slice of fuel. Gives `Stop.HALTED` after the last.

    `requests` holds, by address, the kind and window of an indicator that may lack a column.
    """
    ledger: Ledger = ledgers[0]
    lookback, limit, bars = ledger.lookback, ledger.fuel, len(equity)
    address, used, budget = ledger.address, ledger.fuel_used, FUEL_SLICE
    for bar in range(ledger.bar, bars):
        at = np.uint64(bar)
        # Only a bar that was paused has used fuel, and it has had its fill.
        if used == 0 and registers[TARGET] != registers[POSITION]:
            _trade(ledger, registers, rows[OPEN, at], registers[TARGET])
            if ledger.overflowed:
                return ACCOUNTS_OVERFLOWED

        while bar >= lookback:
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
        positions[at] = position
        ledger.bars_in_market += position != 0
        if bar == bars - 1:
            _trade(ledger, registers, rows[CLOSE, at], 0)
        gain = registers[POSITION] * (rows[CLOSE, at] - registers[ENTRY_PRICE])
        equity[at] = _mark(ledger, gain)
        if ledger.overflowed:
            return ACCOUNTS_OVERFLOWED
    return Stop.HALTED.value


@hot_loop
def _trade(ledger: Ledger, registers: Integers, price: int, target: int) -> None:
    """Closes what is open, then opens `target`. Slippage always works against the order."""
    position = registers[POSITION]
    if position != 0:
        gain = position * (price - position * ledger.slippage - registers[ENTRY_PRICE])
        ledger.realised = _add(ledger, ledger.realised, gain - ledger.fee)
        profit = gain - 2 * ledger.fee
        ledger.trades += 1
        ledger.wins += profit > 0
        ledger.gross_profit_ticks = _add(ledger, ledger.gross_profit_ticks, max(profit, 0))
        ledger.gross_loss_ticks = _add(ledger, ledger.gross_loss_ticks, max(-profit, 0))
    registers[POSITION] = target
    registers[ENTRY_PRICE] = price + target * ledger.slippage if target else 0
    if target:
        ledger.realised = _add(ledger, ledger.realised, -ledger.fee)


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
