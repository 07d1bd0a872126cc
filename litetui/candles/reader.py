"""Makes one market of candle files. Bad data is refused here, before any program is blamed."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from languages.backtestlite import Costs, Market
from languages.stratlite.builtins import FIELDS, HIGH, LOW, MAX_TICKS, VOLUME
from languages.stratlite.series import Series, first_incoherent
from litetui.candles.coherence import keep_coherent
from litetui.candles.containers import CHECKSUM_ENDING
from litetui.candles.frames import pl
from litetui.candles.joining import Integers, Place, in_order, suspect_places
from litetui.candles.names import PRICES
from litetui.candles.options import ReadOptions
from litetui.candles.remarks import Remarks
from litetui.candles.scales import Floats, count_in, price_scale, volume_scale
from litetui.candles.table import Table, read_table
from litetui.errors import UserError

_MOST_FILES_NAMED = 3


def read_market(paths: Sequence[str], options: ReadOptions) -> tuple[Market, list[str]]:
    """The market, and notices about anything that was adjusted or looks wrong."""
    remarks = Remarks(drop_bad_rows=options.drop_bad_rows)
    tables = [read_table(path, options, remarks) for path in _without_checksums(paths)]
    for table in tables:
        keep_coherent(table, remarks)
    has_times = _have_times(tables, remarks)
    rows = pl.concat([table.rows for table in tables], how="diagonal", rechunk=False)
    starts, lines = np.cumsum([0, *(len(table.rows) for table in tables[:-1])]), rows["line"]
    for table in tables:
        # Or they would stay in memory beside all that is made from them.
        table.rows = table.rows.clear()

    def place(row: int) -> str:
        table = tables[np.searchsorted(starts, row, side="right") - 1]
        return f"{table.name}, {table.unit} {lines[int(row)]}"

    fields = np.zeros((len(FIELDS), len(rows)), np.int64)
    price_decimals = _count_prices(rows, fields, options, remarks)
    volume_decimals = _count_volumes(rows, fields, options, remarks, place)
    _refuse_misfits(fields, price_decimals, place)
    times = rows["time"].to_numpy() if has_times else None
    del rows
    if times is not None:
        joined, notices = in_order(fields, times, place)
        for notice in (*notices, *suspect_places(joined, starts, place)):
            remarks.add(notice)
        fields, times = joined.fields, joined.times
    scales = price_decimals, volume_decimals
    market = Market(_name(tables), Series(fields), Costs.usual(), *scales, times=times)
    return market, remarks.notices()


def _without_checksums(paths: Sequence[str]) -> list[str]:
    """A wildcard can bring them in. Each is checked when its archive is read."""
    if candles := [path for path in paths if not path.endswith(CHECKSUM_ENDING)]:
        return candles
    raise UserError(f"{paths[0]} is a checksum, not candles: name the archive beside it")


def _have_times(tables: list[Table], remarks: Remarks) -> bool:
    for table in tables:
        if "time" not in table.layout.columns:
            if len(tables) > 1:
                raise UserError(
                    f"{table.name} has no time column, so it cannot be joined to others"
                )
            remarks.add(f"{table.name} has no time column, so its rows are taken as oldest first")
            return False
        steps = table.rows["time"].diff()
        if (steps < 0).any() and (steps > 0).any():
            minority = steps < 0 if (steps < 0).sum() <= (steps > 0).sum() else steps > 0
            line = table.rows["line"][minority.arg_true()[0]]
            remarks.add(f"{table.name}, {table.unit} {line}: out of time order, so it was sorted")
    return True


def _count_prices(
    rows: pl.DataFrame, fields: Integers, options: ReadOptions, remarks: Remarks
) -> int:
    chunks = [chunk for price in PRICES for chunk in _chunks(rows[price])]
    decimals, notice = price_scale(chunks, options.price_decimals)
    if notice:
        remarks.add(notice)
    for price, out in zip(PRICES, fields, strict=False):
        count_in(_chunks(rows[price]), decimals, out)
        if f"{price}_digits" in rows:
            exact = rows[f"{price}_digits"].cast(pl.Decimal(38, decimals), strict=False)
            ticks = exact.to_physical().cast(pl.Int64, strict=False)
            out[:] = ticks.fill_null(pl.Series(out)).to_numpy()
    # Rounding can leave a last bit between a high and the close that it should equal.
    prices = fields[:VOLUME]
    prices[HIGH], prices[LOW] = prices.max(0), prices.min(0)
    return decimals


def _count_volumes(
    rows: pl.DataFrame, fields: Integers, options: ReadOptions, remarks: Remarks, place: Place
) -> int | None:
    consequence = "so strategies that read `volume` cannot run"
    if "volume" not in rows or not rows["volume"].count():
        remarks.add(f"the volume is missing, {consequence}")
        return None
    if rows["volume"].has_nulls():
        where = place(rows["volume"].is_null().arg_true()[0])
        remarks.add(f"{where}: the volume is missing, {consequence}")
        return None
    volumes = _chunks(rows["volume"])
    decimals, notice = volume_scale(volumes, options.volume_decimals)
    if notice:
        remarks.add(notice)
    count_in(volumes, decimals, fields[VOLUME])
    return decimals


def _chunks(column: pl.Series) -> list[Floats]:
    """Without copying."""
    return [chunk.to_numpy() for chunk in column.get_chunks() if len(chunk)]


def _refuse_misfits(fields: Integers, price_decimals: int, place: Place) -> None:
    if (row := first_incoherent(fields)) is None:
        return
    if fields[VOLUME, row] > MAX_TICKS:
        raise UserError(f"{place(row)}: the volume passes 2^53; lower --volume-decimals")
    fate = "rounds to zero" if fields[LOW, row] <= 0 else "passes 2^53 ticks"
    raise UserError(f"{place(row)}: at {price_decimals} decimals, a price {fate}")


def _name(tables: list[Table]) -> str:
    names = sorted(Path(table.name).name for table in tables)
    if len(names) > _MOST_FILES_NAMED:
        return f"{names[0]} and {len(names) - 1} more files"
    return " + ".join(names)
