"""`litetui candles show` and `litetui candles fetch`."""

import os
from argparse import Namespace
from pathlib import Path

from languages.backtestlite import Market
from languages.backtestlite.summary import market_rows, table
from languages.stratlite.builtins import CLOSE, FIELDS, VOLUME
from litetui.candles.export import candles_csv
from litetui.chart import Chart
from litetui.cli.options import market_from
from litetui.cli.output import chart_width, notice, result, result_json
from litetui.cli.progress import Progress
from litetui.columns import in_columns
from litetui.files import replacing
from litetui.places import cache_folder

_ROWS_AT_EACH_END = 3


def main(arguments: Namespace) -> int:
    if arguments.action == "fetch":
        return _fetch(arguments)
    market = market_from(arguments)
    if arguments.csv:
        for piece in candles_csv(market):
            print(piece, end="")
    elif arguments.json:
        bars = len(market.series)
        ends = {"first": market.when(0), "last": market.when(bars - 1)}
        result_json({"bars": bars} | ends | market.record())
    else:
        closes = "close\n" + Chart(market, market.series.fields[CLOSE]).text(chart_width())
        result("\n".join([table(market_rows(market)[:-1]), _ends(market), closes]))
    return 0


def _ends(market: Market) -> str:
    def row(bar: int) -> list[str]:
        candle = market.series[bar]
        return [market.when(bar), *map(market.money, candle[:VOLUME]), market.units(candle.volume)]

    bars = range(len(market.series))
    first, last = bars[:_ROWS_AT_EACH_END], bars[_ROWS_AT_EACH_END:][-_ROWS_AT_EACH_END:]
    between = [["…", *[""] * len(FIELDS)]] * (len(bars) > 2 * _ROWS_AT_EACH_END)
    return in_columns([["time", *FIELDS], *map(row, first), *between, *map(row, last)])


def _fetch(arguments: Namespace) -> int:
    from litetui.candles.fetch import fetch, order_for

    url = arguments.url or os.environ.get("LITETUI_BINANCE_URL")
    order = order_for(arguments.symbol, arguments.interval, arguments.start, arguments.end, url)
    progress = Progress(f"fetching {order.symbol}")
    try:
        market, notices = fetch(order, lambda done, total: progress.show(done, total, " months"))
    finally:
        progress.close()
    path = Path(arguments.out or cache_folder("candles") / f"{order.name}.csv")
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(candles_csv(market))
    for line in notices:
        notice(f"note: {line}")
    bars = len(market.series)
    notice(f"{bars:,} candles, {market.when(0)} to {market.when(bars - 1)}")
    result(f"{path}\n")
    return 0
