"""stratlite's rewards: clearing the gate, or holding the positions of a task's reference."""

from collections.abc import Callable, Sized
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from kit import DiagnosticError
from kit.hashing import hex64
from languages.backtestlite import Market, Verification, verify
from languages.backtestlite.windows import held_out_bars, train_bars
from languages.record import Conditions
from languages.rewards import BadTask, Grader, Rewards, Score, Task, failing_reference
from languages.stratlite.builtins import DEFAULT_FUEL, SIDE_NAMES, SIDES
from languages.stratlite.grammar import parse
from languages.stratlite.styles import STYLES
from languages.stratlite.trials import run_from, settled_positions, trial_markets


def verify_on(market: Market, source: str, bars: range, conditions: Conditions) -> Verification:
    try:
        market.require_data_for(source)
    except DiagnosticError as refusal:
        return Verification.failed(refusal.diagnostic)
    fuel, cancel = conditions.fuel_or(DEFAULT_FUEL), conditions.cancel
    return verify(source, market.series, market.costs, bars=bars, fuel=fuel, cancel=cancel)


def validity(window: Callable[[Sized], range], source: str, conditions: Conditions) -> Score:
    market = conditions.required_market
    verdict = verify_on(market, source, window(market.series), conditions)
    if verdict.error:
        return Score.stopped(source, verdict.error)
    if not (verdict.passed and verdict.report):
        return Score("gate", verdict.reason)
    report = verdict.report
    figures = {
        "trades": report.trades,
        "train_pnl": report.net_pnl_ticks,
        "hash": hex64(report.equity_hash),
        "bars_evaluated": report.bars_evaluated,
    }
    return Score("ok", "", report.max_fuel_per_bar, figures)


def _task_grader(task: Task, conditions: Conditions) -> Grader:
    markets = trial_markets(conditions)

    @cache
    def wanted_from(first: int) -> list[NDArray[np.int8]]:
        return [settled_positions(run_from(task.ref, first, each, conditions)) for each in markets]

    try:
        lookback = parse(task.ref).lookback
        if not any(positions.any() for positions in wanted_from(lookback)):
            raise BadTask("its own `ref` never trades")
    except DiagnosticError as fault:
        raise failing_reference(Score.stopped(task.ref, fault.diagnostic)) from None

    def grade(source: str) -> Score:
        try:
            # Both start on one bar, so that a longer warm-up changes nothing.
            first = max(lookback, parse(source).lookback)
            reports = [run_from(source, first, each, conditions) for each in markets]
            wanted = wanted_from(first)
        except DiagnosticError as fault:
            return Score.stopped(source, fault.diagnostic)
        fuel = max(report.max_fuel_per_bar for report in reports)
        for market, report, right in zip(markets, reports, wanted, strict=True):
            held = report.positions[-len(right) :]
            if len(differing := np.flatnonzero(held != right)):
                at = differing[0]
                reason = (
                    f"on {market.name}, bar {len(market.series) - len(right) + at}, it is "
                    f"{SIDE_NAMES[held[at]]} and the reference is {SIDE_NAMES[right[at]]}; "
                    f"{len(differing):,} of {len(right):,} bars differ"
                )
                return Score("gate", reason, fuel)
        return Score("ok", "", fuel)

    return grade


REWARDS = Rewards(
    task_grader=_task_grader,
    hollow_answers=lambda _task: [f"signal {side};" for side in SIDES],
    hollow_name="one fixed signal",
    validity=partial(validity, train_bars),
    held_out=partial(validity, held_out_bars),
    validity_zeros={"trades": 0, "train_pnl": 0, "hash": hex64(0), "bars_evaluated": 0},
    styles=STYLES,
)
