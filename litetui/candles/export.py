"""Writes candles and trades as CSV, with ISO times in UTC and exact decimals."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from languages.backtestlite import Market, Report
from languages.stratlite.builtins import FIELDS, SIDE_NAMES, VOLUME
from litetui.candles.frames import pl

_BATCH_ROWS = 1 << 17


def candles_csv(market: Market) -> Iterator[str]:
    """In pieces. A column that the candles lack is left empty."""
    for start in range(0, len(market.series), _BATCH_ROWS):
        bars = np.arange(start, min(start + _BATCH_ROWS, len(market.series)))
        columns = {"time": _times(market, bars)}
        for row, field in enumerate(FIELDS):
            decimals = market.volume_decimals if row == VOLUME else market.price_decimals
            columns[field] = _decimals(market.series.fields[row, bars], decimals)
        yield _frame(columns).write_csv(include_header=not start)


def trades_csv(report: Report, market: Market) -> str:
    log = report.log
    columns = {
        "side": pl.lit(pl.Series(log["side"]).replace_strict(SIDE_NAMES, return_dtype=pl.String))
    }
    for end in ("entry", "exit"):
        columns[f"{end}_bar"] = pl.lit(pl.Series(log[f"{end}_bar"]))
        columns[f"{end}_time"] = _times(market, log[f"{end}_bar"])
        columns[f"{end}_price"] = _decimals(log[f"{end}_price"], market.price_decimals)
    for amount in ("fees", "slippage", "profit"):
        columns[amount] = _decimals(log[amount], market.price_decimals)
    return _frame(columns).write_csv()


def _frame(columns: dict[str, pl.Expr]) -> pl.DataFrame:
    return pl.select(cells.alias(name) for name, cells in columns.items())


def _times(market: Market, bars: NDArray[np.int64]) -> pl.Expr:
    if market.times is None:
        return pl.lit(None, pl.String)
    moments = pl.lit(pl.Series(market.times[bars]).cast(pl.Datetime("us")))
    return moments.dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")


def _decimals(counts: NDArray[np.int64], decimals: int | None) -> pl.Expr:
    if decimals is None:
        return pl.lit(None, pl.String)
    signed = pl.lit(pl.Series(counts))
    if decimals <= 0:
        return signed.cast(pl.String) + pl.when(signed != 0).then(
            pl.lit("0" * -decimals)
        ).otherwise(pl.lit(""))
    digits = signed.abs().cast(pl.String).str.zfill(decimals + 1)
    sign = pl.when(signed < 0).then(pl.lit("-")).otherwise(pl.lit(""))
    return sign + digits.str.head(-decimals) + "." + digits.str.tail(decimals)
