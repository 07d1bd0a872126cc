"""`litetui recheck`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from kit.text import excerpt
from languages.backtestlite import Market
from litetui.candles.markets import load_market
from litetui.cli.options import market_from, read_options
from litetui.cli.output import result, result_json
from litetui.errors import UserError
from litetui.files import MIB, display_name, read_text
from litetui.receipts.recheck import DEFAULT_SECONDS, Recheck, recheck

_MOST_BYTES, _MOST_DIFFERENCES = 32 * MIB, 20


def main(arguments: Namespace) -> int:
    text = read_text(arguments.file, _MOST_BYTES)
    candles = partial(_candles, arguments) if arguments.candles else None
    try:
        found = recheck(text, candles, arguments.timeout or DEFAULT_SECONDS)
    except UserError as error:
        raise UserError(f"{display_name(arguments.file)}: {error}") from error
    differences = found.differences[:_MOST_DIFFERENCES]
    if arguments.json:
        listed = [*map(asdict, differences)]
        result_json({"confirmed": not listed, "differences": listed, "receipt": found.receipt})
    elif differences:
        result(f"NOT confirmed: {len(found.differences):,} difference(s)\n")
        result("".join(f"  {each}\n" for each in differences))
    else:
        result("confirmed: the stated result follows from the stated inputs\n")
        result("".join(f"  {line}\n" for line in _what_was_confirmed(found)))
    return int(bool(differences))


def _candles(arguments: Namespace, price_decimals: object, volume_decimals: object) -> Market:
    market = market_from(arguments)
    stated = {"price_decimals": price_decimals, "volume_decimals": volume_decimals}
    other: dict[str, Any] = {
        name: decimals
        for name, decimals in stated.items()
        if type(decimals) is int and decimals != getattr(market, name)
        if (0 if name == "price_decimals" else -18) <= decimals <= 18
    }
    # If they cannot be read so, the comparison names the difference.
    with suppress(UserError):
        if other:
            return load_market(arguments.candles, replace(read_options(arguments), **other))[0]
    return market


def _what_was_confirmed(found: Recheck) -> Iterator[str]:
    """A true receipt may be of a failure, or of a backtest without costs."""
    receipt: dict[str, Any] = found.receipt
    work, stated = found.work, receipt["result"]
    limit = f"{receipt['limits']['fuel']:,} fuel for each {work.language.fuel_per}"
    yield f"{len(work.source.splitlines()):,} line(s) of {work.language.name}, with {limit}"
    if market := work.conditions.market:
        origin = "the synthetic sample" if receipt["candles"]["synthetic_sample"] else market.name
        yield f"on {len(market.series):,} candles: {origin}"
        costs = market.costs.record()
        yield "costs: " + ", ".join(f"{name.replace('_', ' ')} {n:g}" for name, n in costs.items())
    if error := stated.get("error") or stated.get("first", {}).get("error"):
        yield f"it FAILS, with {error['code']}"
    elif market:
        gate = "clears" if stated["gate_cleared"] else "MISSES"
        profit = market.money(stated["net_pnl_ticks"], "+")
        yield f"it makes {profit} in {stated['trades']:,} trade(s), and {gate} the gate"
    elif "output" in stated:
        yield f"it prints {excerpt(' '.join(stated['output'].split()), 60) or 'nothing'}"
    else:
        yield "it shows the stated first screen"
    if rung := stated.get("examined"):
        yield work.language.established if rung == "ok" else f"examined, it FAILS at `{rung}`"
    if work.check:
        yield (
            f"check met: {work.check.established}" if stated["check_met"] else "it MISSES its check"
        )
    yield "this does not show who wrote it, or that it does what anyone meant"
