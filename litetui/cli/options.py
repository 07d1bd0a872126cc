"""Turns the options that several commands share into a language and its conditions."""

from argparse import Namespace
from dataclasses import replace

import languages
from languages.record import Conditions, Language
from litetui.cli.output import notice
from litetui.errors import UserError
from litetui.files import STDIN, language_of


def language_for(file: str, named: str | None) -> Language:
    return languages.find(named or (languages.NAMES[0] if file == STDIN else language_of(file)))


def conditions_from(arguments: Namespace, language: Language) -> Conditions:
    options = vars(arguments)
    costs = {cost: options.get(f"{cost}_ticks") for cost in ("fee", "slippage")}
    given = {cost: ticks for cost, ticks in costs.items() if ticks is not None}
    if not language.needs_market:
        if arguments.candles or given:
            raise UserError(f"candles and costs are for strategies, and this is {language.name}")
        return Conditions(fuel=options.get("fuel"))
    from litetui.candles.markets import load_market

    market, notices = load_market(arguments.candles)
    for line in notices if arguments.candles else [f"no --candles, so using the {market.name}"]:
        notice(f"note: {line}")
    market = replace(market, costs=replace(market.costs, **given))
    return Conditions(fuel=options.get("fuel"), market=market)
