"""The market that a command runs on: the user's files, or else the bundled sample."""

import glob
import os
from collections.abc import Iterable, Sequence

import languages
from languages.backtestlite import Market
from languages.record import Conditions
from litetui.candles.options import ReadOptions
from litetui.candles.sample import sample_market


def load_market(
    paths: Sequence[str], options: ReadOptions | None = None
) -> tuple[Market, list[str]]:
    """The market, and notices about how it was read."""
    if not paths:
        return sample_market(), []
    # Late, so that only candle files pay for importing the table library.
    from litetui.candles.reader import read_market

    return read_market(
        [match for path in paths for match in _matches(path)], options or ReadOptions()
    )


def _matches(path: str) -> list[str]:
    """A name may hold wildcards, unless a file is called just that."""
    return [path] if os.path.lexists(path) else sorted(glob.glob(path)) or [path]  # noqa: PTH207


def conditions_for(names: Iterable[str]) -> Conditions:
    """The defaults for these languages."""
    needs_market = any(languages.find(name).needs_market for name in names)
    return Conditions(market=sample_market() if needs_market else None)
