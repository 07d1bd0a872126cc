"""Reads the inputs that a receipt states, and trusts none of them."""

import json
from collections.abc import Callable
from dataclasses import fields, replace
from threading import Event
from typing import Any, TypeVar

import languages
from kit.budgets import INT_MAX
from languages.applite.script import script_of, without_repeats
from languages.backtestlite import Costs, Market
from languages.record import Conditions
from languages.rewards import BadTask
from litetui.candles.sample import sample_market
from litetui.errors import UserError
from litetui.generation.checks import Check, check_for
from litetui.receipts.writing import FORMAT, FORMAT_KEY, Work

_T = TypeVar("_T")
_NOUNS: dict[type, str] = {int: "a whole number", str: "text"}

# The rechecker's own candles, read with these decimals for prices and volumes if they can be.
Candles = Callable[[object, object], Market]


def parse_receipt(text: str) -> dict[str, Any]:
    try:
        receipt = json.loads(text, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError, BadTask) as error:
        raise UserError(f"it is not a receipt's JSON: {error}") from None
    if not isinstance(receipt, dict) or FORMAT_KEY not in receipt:
        raise UserError(f'it is not a receipt: it has no "{FORMAT_KEY}"')
    if _field(receipt, FORMAT_KEY, int) > FORMAT:
        raise UserError("it was made by a later litetui: upgrade to recheck it")
    return receipt


def work_of(receipt: dict[str, Any], candles: Candles | None, cancel: Event) -> Work:
    """Without its check. What this passes over is caught when the two receipts are compared."""
    if (name := _field(receipt, "language", str)) not in languages.NAMES:
        raise UserError(f'its "language" is none of {", ".join(languages.NAMES)}')
    language, fuel = languages.find(name), _field(receipt, "limits.fuel", int)
    conditions = Conditions(fuel=fuel, cancel=cancel, hosted=bool(receipt.get("host")))
    if language.needs_market:
        conditions = replace(conditions, market=_market(receipt, candles))
    elif candles:
        raise UserError(f"candles are for strategies, and this receipt is for {name}")
    kind: Any = "examine" if receipt.get("work") == "examine" else "run"
    return Work(kind, language, _field(receipt, "source", str), conditions)


def check_of(receipt: dict[str, Any], work: Work) -> Check | None:
    """Preparing one runs programs, so it can take long."""
    expected, steps = _at(receipt, "check.expect"), _at(receipt, "check.script")
    try:
        script = None if steps is None else script_of(steps)
    except BadTask as error:
        raise UserError(f"its script is unusable: {error}") from None
    expected = None if expected is None else _field(receipt, "check.expect", str)
    return check_for(work.language, work.conditions, expected, script)


def _market(receipt: dict[str, Any], candles: Candles | None) -> Market:
    if candles:
        market = candles(*(_at(receipt, f"candles.{of}_decimals") for of in ("price", "volume")))
    elif _at(receipt, "candles.synthetic_sample"):
        market = sample_market()
    else:
        raise UserError("it holds only a hash of its candles: give your copy with --candles")
    costs = Costs(*(_field(receipt, f"costs.{each.name}", int) for each in fields(Costs)))
    # Only the user's own candles make a check of the gate.
    return replace(market, costs=costs, synthetic=not _at(receipt, "check.gate"))


def _at(receipt: object, path: str) -> object:
    for key in path.split("."):
        receipt = receipt.get(key) if isinstance(receipt, dict) else None
    return receipt


def _field(receipt: object, path: str, kind: type[_T]) -> _T:
    value = _at(receipt, path)
    if type(value) is not kind:
        raise UserError(f'its "{path}" must be {_NOUNS[kind]}')
    if isinstance(value, int) and not 0 <= value <= INT_MAX:
        raise UserError(f'its "{path}" must be from 0 to {INT_MAX}')
    return value
