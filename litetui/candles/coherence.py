"""Finds the rows that cannot be candles, and says what is wrong with them."""

from decimal import Decimal
from itertools import permutations

import numpy as np

from languages.stratlite.builtins import FIELDS
from litetui.candles.frames import pl
from litetui.candles.names import PRICES
from litetui.candles.remarks import Remarks
from litetui.candles.table import Table
from litetui.errors import UserError

# Adjusted prices are computed one by one, so a high can fall a last bit short of its close.
_LAST_BITS = 1 + 1e-15
_ROWS_JUDGED, _FEWEST_TO_TELL_OPEN_FROM_CLOSE = 2000, 20


def keep_coherent(table: Table, remarks: Remarks) -> None:
    rows = table.rows
    if table.layout.is_assumed:
        _refuse_another_order(table)
    if len(rows) > 1 and rows.select((pl.max_horizontal(PRICES) == 0).all()).item():
        raise UserError(
            f"{table.name}: from {table.unit} {rows['line'][0]} on, the prices are zero; "
            "the file was saved with too few decimals, and has lost them"
        )
    is_coherent = _is_coherent(*map(pl.col, PRICES))
    if "volume" in rows:
        is_coherent &= pl.col("volume").fill_null(0) >= 0
    is_bad = rows.select(~is_coherent).to_series()
    table.rows = remarks.without(table, rows, is_bad, lambda i: _cause(rows.row(i, named=True)))
    if table.rows.is_empty():
        raise UserError(f"{table.name} has no candles once its bad rows are dropped")


def _is_coherent(opens: pl.Expr, highs: pl.Expr, lows: pl.Expr, closes: pl.Expr) -> pl.Expr:
    top = highs * _LAST_BITS
    bottom = lows / _LAST_BITS
    return (lows > 0) & (bottom <= opens) & (bottom <= closes) & (opens <= top) & (closes <= top)


def _cause(row: dict[str, float]) -> str:
    places = max(-int(Decimal(repr(row[price])).as_tuple().exponent) for price in PRICES)
    named = {f: f"the {f} {row[f]:.{max(places, 0)}f}" for f in FIELDS if row.get(f) is not None}
    for price in PRICES:
        if row[price] <= 0:
            return f"{named[price]} is not above zero"
    for price in ("low", "open", "close"):
        if row["high"] * _LAST_BITS < row[price]:
            return f"{named['high']} is below {named[price]}"
    for price in ("open", "close"):
        if row["low"] / _LAST_BITS > row[price]:
            return f"{named['low']} is above {named[price]}"
    return f"{named['volume']} is negative"


def _refuse_another_order(table: Table) -> None:
    """With no names, the usual order is assumed. Refuses a file that plainly has another."""
    rows = table.rows.head(_ROWS_JUDGED).sort("time")

    def fit(order: tuple[str, ...]) -> tuple[float, float]:
        share = rows.select(_is_coherent(*map(pl.col, order)).mean()).item()
        # A candle opens near where the one before it closed.
        return share, np.abs(rows[order[0]].to_numpy()[1:] - rows[order[3]].to_numpy()[:-1]).sum()

    usual_share, usual_jumps = fit(PRICES)
    if usual_share > 0.9:
        order: tuple[str, ...] = ("close", "high", "low", "open")
        if len(rows) < _FEWEST_TO_TELL_OPEN_FROM_CLOSE or 3 * fit(order)[1] >= usual_jumps:
            return
    else:
        fits = {order: fit(order) for order in permutations(PRICES)}
        order = min(fits, key=lambda each: (-fits[each][0], fits[each][1]))
        if fits[order][0] <= 0.9:
            return
    meanings = {
        table.layout.columns[read_as]: real for real, read_as in zip(PRICES, order, strict=True)
    }
    meanings = {index: meaning for meaning, index in table.layout.columns.items()} | meanings
    columns = ",".join(meanings.get(index, "-") for index in range(max(meanings) + 1))
    raise UserError(
        f"{table.name} names no columns, and its prices are not in the order open, high, low, "
        f"close; give the column order, which looks like `--columns {columns}`"
    )
