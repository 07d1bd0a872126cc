import gzip
import hashlib
import json
import zipfile
from pathlib import Path
from random import Random

import numpy as np
import pytest

from litetui.candles.export import candles_csv
from litetui.candles.frames import pl
from litetui.candles.markets import load_market
from litetui.candles.options import ReadOptions
from litetui.candles.sample import sample_market
from litetui.errors import UserError
from litetui.places import DATA

HEADER = "time,open,high,low,close,volume"
ROWS = [
    "2025-01-13,1100.10,1120.5,1090,1110.29,7",
    "2025-01-14,1110.29,1130,1105.07,1106,1200",
    "2025-01-15,1106,1107,1001.01,1002,0",
]
TICKS = [
    (110010, 112050, 109000, 111029, 7),
    (111029, 113000, 110507, 110600, 1200),
    (110600, 110700, 100101, 100200, 0),
]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"


SECONDS = [1736726400 + 86400 * day for day in range(3)]
NUMBERS = [[json.loads(cell) for cell in row.split(",")[1:]] for row in ROWS]
TIMED = [*zip(SECONDS, NUMBERS, strict=True)]
FIELDS = HEADER.split(",")[1:]


def read(*contents, **options):
    for number, content in enumerate(contents):
        Path(f"{number}.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return load_market([f"{number}.csv" for number in range(len(contents))], ReadOptions(**options))


def laid_out(header, form):
    """`form` can name t (seconds), d (the day of the month), and o, h, l, c and v."""
    rows = [
        form.format(t=t, d=13 + n, turnover=row[3] * row[4], **dict(zip("ohlcv", row, strict=True)))
        for n, (t, row) in enumerate(TIMED)
    ]
    return "\n".join([*filter(None, [header]), *rows])


def binance(unit):
    rows = []
    for day, row in enumerate(ROWS):
        padded = ",".join(f"{float(cell):.8f}" for cell in row.split(",")[1:])
        rows.append(f"{(1736726400 + 86400 * day) * unit},{padded},1,2.5,3,4.0,5.0,0")
    return "\n".join(rows)


def redated(form):
    return "\n".join([HEADER, *(form.format(row[8:10]) + row[10:] for row in ROWS[::-1])])


LAYOUTS = {
    "clean": CLEAN,
    "binance ms": binance(10**3),
    "binance us": binance(10**6),
    "binance with a header": "open_time,open,high,low,close,volume,close_time,quote_volume,"
    "count,taker_buy_volume,taker_buy_quote_volume,ignore\n" + binance(10**3),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "thousands as spaces": CLEAN.replace(",", ";").replace(".", ",").replace("1130", "1\xa0130"),
    "tabs and capitals": CLEAN.replace(",", "\t").upper(),
    "spaces": CLEAN.replace(",", " , "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "title and gaps": "My prices\n\n" + CLEAN.replace("\n", "\n,,,,,\n\n"),
    "thousands": CLEAN.replace("1120.5", '"1,120.50"').replace("1200", '"1,200"'),
    "exponents": CLEAN.replace("1120.5", "1.1205e3"),
    "other column order": "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.split()),
    "month first": redated("1/{}/2025 12:00 AM"),
    "day first": redated("{}/01/25"),
    "month names": redated("{} Jan 2025"),
    "zones": redated("2025-01-{}T01:00:00+01:00"),
    "named zone": redated("{}.01.2025 00:00:00.000 GMT+0000"),
    "spreadsheet days": "\n".join([HEADER, *(f"4567{n}{row[10:]}" for n, row in enumerate(ROWS))]),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": laid_out(
        "Datum;Eröffnung;Hoch;Tief;Schluss;Volumen", "{d}/01/25;{o} €;{h};{l};{c};{v}"
    )
    .replace(".", ",")
    .encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "pasted together": "\n".join([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "currency and multiples": laid_out(
        "Date,Price,Open,High,Low,Vol.", "1/{d}/2025,${c},${o},${h},${l},{v}"
    ).replace("1200", "1.2K"),
    "pandas with tickers": laid_out(
        "Price,Close,High,Low,Open,Volume\nTicker,X,X,X,X,X\nDate,,,,,",
        "2025-01-{d},{c},{h},{l},{o},{v}",
    ),
    "a counter first": laid_out(
        ",timestamp,open,high,low,close,volume", "{d},{t},{o},{h},{l},{c},{v}"
    ),
    "lookalike columns": laid_out(
        "Open Interest,Close time,Open time,Open Price,High Price,Low Price,Prev Close,Adj Close,"
        "Close Price,Volume MA,Volume",
        "5,9,{t},{o},{h},{l},1,2,{c},NaN,{v}",
    ),
    "turnover first": laid_out(
        "unix,open,high,low,close,Volume USD,Volume X", "{t},{o},{h},{l},{c},{turnover},{v}"
    ),
    "tick volume": laid_out(
        "<DATE> <TIME> <OPEN> <HIGH> <LOW> <CLOSE> <TICKVOL> <VOL>",
        "2025.01.{d} 00:00:00 {o} {h} {l} {c} {v} 0",
    ),
    "compact times": laid_out(
        "<TICKER>,<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>",
        "X,202501{d},000000,{o},{h},{l},{c},{v}",
    ),
    "no header, with a clock": laid_out("", "2025.01.{d},00:00,{o},{h},{l},{c},{v}"),
    "no header, with an average": laid_out("", "{t},{o},{h},{l},{c},{c},{v},9"),
    "json rows": json.dumps([[t * 1000, *row] for t, row in TIMED], indent=1),
    "json wrapped": json.dumps(
        {"error": [], "result": {"X": [[t, *map(str, row)] for t, row in TIMED]}}
    ),
    "json objects": "["
    + laid_out("", '{{"v":{v},"o":{o},"c":{c},"h":{h},"l":{l},"t":{t}}}').replace("\n", ",")
    + "]",
    "json lines": laid_out(
        "", '{{"date":"2025-01-{d}","open":{o},"high":{h},"low":{l},"close":{c},"volume":{v}}}'
    ),
    "json columns": json.dumps(
        {"s": "ok", "t": SECONDS} | dict(zip("ohlcv", zip(*NUMBERS, strict=True), strict=True))
    ),
    "json by time": json.dumps(
        {
            "daily": {
                f"2025-01-{13 + n}": dict(zip(FIELDS, row, strict=True))
                for n, row in enumerate(NUMBERS)
            }
        }
    ),
    "json by column": json.dumps(
        {f: {t: row[n] for t, row in TIMED} for n, f in enumerate(FIELDS)}
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ordinary_files_read_alike(layout):
    market, notices = read(LAYOUTS[layout])
    assert ([*market.series], notices) == (TICKS, [])
    assert (market.price_decimals, market.volume_decimals) == (2, 0)
    assert (market.times // 10**6).tolist() == SECONDS


@pytest.mark.parametrize("form", ["parquet", "ipc"])
@pytest.mark.parametrize("price", [pl.Float64, pl.Float32, pl.Decimal(12, 2)])
@pytest.mark.parametrize("time", [pl.Date, pl.Datetime("ns", "Asia/Tokyo")])
def test_parquet_and_feather_read_alike(form, price, time):
    frame = pl.read_csv(CLEAN.encode(), try_parse_dates=True)
    frame = frame.with_columns(pl.col(FIELDS[:4]).cast(price), pl.col("time").cast(time), tags=[1])
    getattr(frame, f"write_{form}")("table")
    market, notices = load_market(["table"])
    assert ([*market.series], notices, (market.times // 10**6).tolist()) == (TICKS, [], SECONDS)


def test_an_archive_is_read_if_it_matches_its_checksum():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.csv", CLEAN)
        archive.writestr("__MACOSX/._a.csv", "junk")
    Path("a.zip.CHECKSUM").write_text(
        hashlib.sha256(Path("a.zip").read_bytes()).hexdigest() + "  a.zip"
    )
    assert [*load_market(["a.zip", "a.zip.CHECKSUM"])[0].series] == TICKS
    Path("a.zip.CHECKSUM").write_text("0" * 64)
    with pytest.raises(UserError, match="does not match"):
        load_market(["a.zip"])


def test_any_number_of_up_to_15_digits_is_read_exactly():
    random = Random(0)
    for decimals in range(2, 15):
        ticks = [random.randrange(1, 10 ** random.randint(decimals, 15)) for _ in range(200)]
        cells = [f"{n // 10**decimals}.{n % 10**decimals:0{decimals}}" for n in ticks]
        market, notices = read(
            "\n".join([HEADER, *(f"{t},{c},{c},{c},{c},1" for t, c in enumerate(cells))])
        )
        assert (market.series.fields[0].tolist(), market.price_decimals, notices) == (
            ticks,
            decimals,
            [],
        )


@pytest.mark.parametrize(
    "noisy", [lambda x: f"{np.float32(x):.6f}", lambda x: float(np.float32(x)), lambda x: x + 2e-13]
)
def test_floating_point_noise_is_not_taken_for_decimals(noisy):
    rows = [",".join(map(str, [t, *map(noisy, row[:4]), row[4]])) for t, row in TIMED]
    market, notices = read("\n".join([HEADER, *rows]))
    assert [*market.series] == TICKS
    assert "noise" in notices[0]


def test_what_a_file_cannot_say_can_be_given():
    unnamed = laid_out("", "{t},{l},{h},{o},{c},{v}")
    for options in ({}, {"drop_bad_rows": True}):
        with pytest.raises(UserError, match="--columns time,low,high,open,close,volume"):
            read(unnamed, **options)
    assert [
        *read(unnamed, columns=("time", "low", "high", "open", "close", "volume"))[0].series
    ] == TICKS
    dates = f"{HEADER}\n01/02/2025,1,1,1,1,1\n01/03/2025,1,1,1,1,1"
    assert read(dates, date_order="day-first")[0].when(1) == "2025-03-01"
    assert read(dates, date_order="month-first")[0].when(1) == "2025-01-03"
    market, notices = read(CLEAN, price_decimals=0, volume_decimals=2)
    assert (market.series[0], notices) == (
        (1100, 1120, 1090, 1110, 700),
        ["prices were rounded to 0 decimals"],
    )


def test_bad_rows_are_dropped_only_on_request_and_are_named():
    market, notices = read(
        CLEAN.replace("1130", "1000").replace("1107", "oops"), drop_bad_rows=True
    )
    assert [*market.series] == TICKS[:1]
    assert notices[0] == "0.csv: 2 row(s) dropped as bad: line 3, 4"
    assert "line 3: the high 1000.00 is below" in notices[2]


def test_lines_are_counted_across_the_whole_of_a_large_file():
    rows = [f"{60 * n},1000.25,1000.75,1000.00,1000.50,12345.678\n" for n in range(200_000)]
    rows[150_000] = "\n" + rows[150_000]
    rows[190_000] = rows[190_000].replace("1000.75", "x")
    with pytest.raises(UserError, match="line 190003: the high `x`"):
        read(f"{HEADER}\n" + "".join(rows))


def test_nights_and_weekends_are_no_gaps():
    def hours(days):
        return "\n".join(
            [HEADER, *(f"2025-01-{d:02} {h}:00,1,1,1,1,1" for d in days for h in range(10, 16))]
        )

    assert read(hours([6, 7, 8, 9, 10]), hours([13, 14]))[1] == []
    assert "1.csv, line 2: a gap in time" in read(hours([6, 7, 8, 9, 10]), hours([14, 15]))[1][0]


def test_prices_are_exact_where_a_float_is_not():
    market, _ = read(f"{HEADER}\n1,0.29,90071992547409.91,0.29,90071992547409.89,0.125")
    assert market.series[0] == (29, 2**53 - 1, 29, 2**53 - 3, 125)


def test_ticks_are_finer_than_cents_only_if_the_data_is():
    market, _ = read(f"{HEADER}\n1,0.00000812,0.000009,0.000008,0.0000085,1")
    assert (market.series[0].open, market.money(812)) == (812, "0.00000812")


def test_missing_volumes_are_never_read_as_zeros(cli):
    Path("index.csv").write_text("\n".join(line.rpartition(",")[0] for line in CLEAN.split()))
    assert cli("backtest", "-", "--candles", "index.csv", stdin="signal long;").status == 0
    ran = cli("backtest", "-", "--candles", "index.csv", stdin="let v = volume(0);")
    assert (ran.status, ran.out) == (1, "")
    assert "E0305" in ran.err


def test_files_join_in_any_order_and_may_overlap():
    market, notices = read("\n".join([HEADER, *ROWS[1:]]), "\n".join([HEADER, *ROWS[:2]]))
    assert ([*market.series], notices) == (
        TICKS,
        ["1 repeated candle(s) were read once; the first is 1.csv, line 3"],
    )


def test_a_suspect_join_is_named():
    _, notices = read(CLEAN, f"{HEADER}\n2025-03-01,5,5,5,5,1")
    assert ["jumps" in notices[0], "gap" in notices[1]] == [True, True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "found no candles"),
        (HEADER, "no candles"),
        (CLEAN.replace(HEADER, "zeit,tief,hoch,auf,zu,menge"), "mean open or close.*--columns"),
        (CLEAN.replace("volume", "close"), "could each be the close"),
        (CLEAN.replace("1130", "n/a"), "line 3: the high `n/a` cannot be read"),
        (CLEAN.replace("1130", ""), "line 3: the high is empty"),
        (CLEAN.replace("1130", "1,130"), "line 3: it has more than the 6 columns"),
        (CLEAN.replace("1130", "1000"), "line 3: the high 1000.00 is below the low 1105.07"),
        (CLEAN.replace("1130", "9" * 19), "line 3: .* passes 2"),
        (CLEAN.replace("1001.01", "0"), "line 4: the low 0.0 is not above zero"),
        (CLEAN.replace("01-14", "01-13"), "line 2 and 0.csv, line 3 are both at 2025-01-13"),
        (laid_out("symbol," + HEADER, "X{d},{t},{o},{h},{l},{c},{v}"), "mixes assets"),
        (gzip.compress(CLEAN.encode())[:-20], "damaged"),
        (b"PAR1 and no more", "not a whole Parquet"),
        ("[[1, 2, 3, 4, 5],\n [1, 2", "line 2, column 7"),
        pytest.param("[" * 100_000, "nests too deeply", id="deep"),
        pytest.param("x" * 200_000, "a line of over", id="long"),
        (CLEAN.replace("2025-01-14", "soon"), "line 3: the time `soon`"),
        (CLEAN.replace("2025-01-1", "1/"), "line 2: the time"),
        (f"{HEADER}\n01/02/2025,1,1,1,1,1\n01/03/2025,1,1,1,1,1", "day and month"),
        ("time;open;high;low;close;volume\n1;1.234;1.234;1.234;1.234;1", "decimals or thousands"),
    ],
)
def test_bad_data_is_refused_with_its_line_and_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


def test_the_sample_is_what_its_seed_gives():
    written = (DATA / "candles" / "synthetic-1h.csv").read_text().partition("\n")[2]
    assert written == "".join(candles_csv(sample_market()))


def test_the_sample_has_a_year_of_trends_ranges_and_crashes():
    closes = sample_market().series.fields[3]
    month, two_days = (closes[bars:] / closes[:-bars] for bars in (720, 48))
    ranges = np.lib.stride_tricks.sliding_window_view(closes, 480)
    assert len(closes) == 365 * 24
    assert month.max() > 1.25
    assert two_days.min() < 0.82
    assert (ranges.max(1) / ranges.min(1)).min() < 1.15
