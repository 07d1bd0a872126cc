"""Joins candle files into one market. Bad data is refused here, before any program is blamed."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

import polars as pl

from languages.backtestlite import Costs, Market
from languages.stratlite.builtins import FIELDS
from languages.stratlite.series import MAX_TICKS, Series
from litetui.candles.layout import PRICES
from litetui.candles.numbers import PLACES, decimals_needed, to_ticks
from litetui.candles.table import read_table
from litetui.errors import UserError

_CENTS = 2
# At a join, a larger step in price suggests another asset, and one in time suggests a lost part.
_SUSPECT_PRICE_RATIO, _SUSPECT_GAP_IN_BARS = 1.25, 4


def read_market(paths: Sequence[str], options: object) -> tuple[Market, list[str]]:
    """The market, and notices about anything that was adjusted or looks wrong."""
    notices: list[str] = []
    tables = [read_table(path).with_columns(file=pl.lit(path, pl.Categorical)) for path in paths]
    table = _in_order(pl.concat(tables), len(paths), notices)
    has_volume = not table["volume"].has_nulls()
    if not has_volume:
        notices.append("there is no column called volume, so strategies that read it cannot run")
        table = table.with_columns(pl.col("volume").fill_null(0))
    price_decimals = decimals_needed(pl.concat(table.select(PRICES)), _CENTS)
    volume_decimals = _volume_decimals(table["volume"], notices)
    ticks = [to_ticks(table[field], price_decimals) for field in PRICES]
    ticks.append(to_ticks(table["volume"], volume_decimals))
    series = Series([column.fill_null(MAX_TICKS + 1).to_numpy() for column in ticks])
    if series.first_incoherent is not None:
        bar = series.first_incoherent
        raise UserError(f"{_place(table, bar)}: {_incoherence(table, bar, price_decimals)}")
    notices += _suspect_joins(table, series)
    name = " + ".join(Path(path).name for path in paths)
    scales = price_decimals, volume_decimals if has_volume else None
    return Market(name, series, Costs.usual(), *scales), notices


def _in_order(table: pl.DataFrame, files: int, notices: list[str]) -> pl.DataFrame:
    if table["time"].has_nulls():
        untimed = table.filter(pl.col("time").is_null())["file"][0]
        if files > 1:
            raise UserError(f"{untimed} has no time column, so it cannot be joined to other files")
        notices.append(f"{untimed} has no time column, so its rows are taken as oldest first")
        return table
    if (table["time"].diff() > 0).all():
        return table
    distinct = table.sort("time", maintain_order=True).unique(
        ["time", *FIELDS], keep="first", maintain_order=True
    )
    for bar in (distinct["time"].diff() == 0).arg_true().head(1):
        places = f"{_place(distinct, bar - 1)} and {_place(distinct, bar)}"
        raise UserError(f"{places} have the same time, but different candles")
    if repeats := len(table) - len(distinct):
        notices.append(f"{repeats:,} repeated candle(s) were read once")
    return distinct


def _volume_decimals(volumes: pl.Series, notices: list[str]) -> int:
    needed = decimals = decimals_needed(volumes, 0)
    largest: int = volumes[volumes.arg_max() or 0]
    while decimals and largest > MAX_TICKS * 10 ** (PLACES - decimals):
        decimals -= 1
    if decimals < needed:
        notices.append(
            f"volumes were rounded to {decimals} decimals, so that they stay within 2^53"
        )
    return decimals


def _place(table: pl.DataFrame, bar: int) -> str:
    return f"{table['file'][bar]}, line {table['line'][bar]}"


def _incoherence(table: pl.DataFrame, bar: int, price_decimals: int) -> str:
    value = {field: Decimal(table[field][bar]).scaleb(-PLACES).normalize() for field in FIELDS}
    named = {field: f"the {field} {value[field]:f}" for field in FIELDS}
    if value["volume"] < 0:
        return f"{named['volume']} is negative"
    for price in PRICES:
        if value[price] <= 0:
            return f"{named[price]} is not above zero"
    for price in ("low", "open", "close"):
        if value["high"] < value[price]:
            return f"{named['high']} is below {named[price]}"
        if value["low"] > value[price]:
            return f"{named['low']} is above {named[price]}"
    if value["high"].scaleb(price_decimals) > MAX_TICKS:
        return f"{named['high']} passes 2^53 ticks at this file's {price_decimals} decimals"
    return f"{named['volume']} is above 2^53"


def _suspect_joins(table: pl.DataFrame, series: Series) -> list[str]:
    joins = (table["file"] != table["file"].shift()).arg_true()
    if joins.is_empty():
        return []
    steps, notices = table["time"].diff(), []
    usual_step: int = steps.drop_nulls().sort()[(len(steps) - 1) // 2]
    # Interleaved files have a join on every row, and the first few tell the story.
    for bar in joins.head(1000):
        lower, higher = sorted((series[bar - 1].close, series[bar].open))
        if higher > lower * _SUSPECT_PRICE_RATIO:
            notices.append(f"{_place(table, bar)}: the price jumps at this join; is it one asset?")
        if steps[bar] > usual_step * _SUSPECT_GAP_IN_BARS:
            notices.append(f"{_place(table, bar)}: candles are missing before this join")
    return notices[:10]
