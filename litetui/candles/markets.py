"""The market that a command runs on: the user's files, or else the bundled sample."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

import languages
from languages.backtestlite import Market
from languages.record import Conditions
from litetui.places import DATA

SAMPLE_FILE = DATA / "candles" / "synthetic-1h.csv"
SAMPLE_NAME = "bundled sample (synthetic, not market data)"


def load_market(paths: Sequence[str]) -> tuple[Market, list[str]]:
    """The market, and notices about how it was read."""
    # Late, so that only strategies pay for importing the table library.
    from litetui.candles.reader import read_market

    return read_market(paths) if paths else (sample_market(), [])


@cache
def sample_market() -> Market:
    market, _ = load_market([str(SAMPLE_FILE)])
    return replace(market, name=SAMPLE_NAME, synthetic=True)


def conditions_for(names: Iterable[str]) -> Conditions:
    """The defaults for these languages."""
    needs_market = any(languages.find(name).needs_market for name in names)
    return Conditions(market=sample_market() if needs_market else None)
