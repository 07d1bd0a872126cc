"""Turns the options that several commands share into a language and its conditions."""

import os
from argparse import Namespace
from dataclasses import fields, replace
from typing import TYPE_CHECKING

import languages
from languages.record import Conditions, Language
from litetui.candles.options import ReadOptions
from litetui.cli.output import notice
from litetui.errors import UserError
from litetui.files import STDIN, language_of

if TYPE_CHECKING:
    from languages.backtestlite import Costs, Market

_COSTS = ("fee", "slippage")
_MARKET_OPTIONS = (
    "candles",
    "capital",
    "trades",
    *(f"{c}_{u}" for c in _COSTS for u in ("ticks", "bps")),
)


def language_for(file: str, named: str | None) -> Language:
    return languages.find(named or (languages.NAMES[0] if file == STDIN else language_of(file)))


def require_apart(arguments: Namespace) -> None:
    """Refuses an output that would overwrite an input, or another output."""
    options = vars(arguments)
    inputs = [options.get("file"), options.get("script"), *options.get("candles", ())]
    taken = {os.path.realpath(name) for name in inputs if name and name != STDIN}
    for output in filter(None, map(options.get, ("trades", "receipt", "out"))):
        if output != STDIN and os.path.realpath(output) in taken:
            raise UserError(f"writing {output} would overwrite an input or another output")
        taken.add(os.path.realpath(output))
    if options.get("receipt") == STDIN:
        raise UserError("--receipt takes a file's name")


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(**{each.name: getattr(arguments, each.name) for each in fields(ReadOptions)})


def has_market_options(arguments: Namespace) -> bool:
    return any(getattr(arguments, name, None) not in (None, []) for name in _MARKET_OPTIONS)


def market_from(arguments: Namespace, *, announce: bool = True) -> "Market":
    from litetui.candles.markets import load_market

    options = read_options(arguments)
    if not arguments.candles and options != ReadOptions():
        raise UserError("the options for reading candles need --candles")
    market, notices = load_market(arguments.candles, options)
    if announce and not arguments.candles:
        notices = [f"no --candles, so using the {market.name}"]
    for line in notices:
        notice(f"note: {line}")
    return market


def conditions_from(
    arguments: Namespace, language: Language, *, protocol: bool = False, announce: bool = True
) -> Conditions:
    """With `protocol`, costs default to the paper's and not to rates on each fill."""
    options = vars(arguments)
    if options.get("host") and not language.host_words:
        raise UserError(f"{language.name} takes no host")
    if not language.needs_market:
        if has_market_options(arguments):
            raise UserError(f"candles and costs are for strategies, and this is {language.name}")
        return Conditions(fuel=options.get("fuel"), hosted=options.get("host", False))
    market = market_from(arguments, announce=announce)
    costs = market.costs.of_protocol(market.series) if protocol else market.costs
    capital = options.get("capital") and round(arguments.capital.scaleb(market.price_decimals))
    if capital == 0:
        raise UserError("--capital is less than one tick")
    market = replace(market, costs=with_given_costs(costs, options))
    return Conditions(fuel=options.get("fuel"), market=market, capital=capital)


def with_given_costs(costs: "Costs", options: dict[str, int | None]) -> "Costs":
    for cost in _COSTS:
        ticks, ppm = options.get(f"{cost}_ticks"), options.get(f"{cost}_bps")
        if ticks is not None or ppm is not None:
            costs = replace(costs, **{cost: ticks or 0, f"{cost}_ppm": ppm or 0})
    return costs
