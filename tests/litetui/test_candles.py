from pathlib import Path

import numpy as np
import pytest

from litetui.candles.markets import SAMPLE_FILE, load_market, sample_market
from litetui.candles.synthetic import synthetic_csv
from litetui.errors import UserError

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


def read(*texts):
    for number, text in enumerate(texts):
        Path(f"{number}.csv").write_bytes(text.encode())
    return load_market([f"{number}.csv" for number in range(len(texts))])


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
    "month first": redated("1/{}/2025 9:30"),
    "day first": redated("{}/01/25"),
    "month names": redated("{} Jan 2025"),
    "zones": redated("2025-01-{}T00:00:00+01:00"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ordinary_files_read_alike(layout):
    market, notices = read(LAYOUTS[layout])
    assert ([*market.series], notices) == (TICKS, [])
    assert (market.price_decimals, market.volume_decimals) == (2, 0)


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
    assert ([*market.series], notices) == (TICKS, ["1 repeated candle(s) were read once"])


def test_a_suspect_join_is_named():
    _, notices = read(CLEAN, f"{HEADER}\n2025-03-01,5,5,5,5,1")
    assert ["jumps" in notices[0], "missing" in notices[1]] == [True, True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "found no candles"),
        (HEADER, "no candles"),
        (CLEAN.replace(HEADER, "zeit,tief,hoch,auf,zu,menge"), "found no candles"),
        (CLEAN.replace("volume", "close"), "two columns are called close"),
        (CLEAN.replace("1130", "n/a"), "line 3: the high `n/a` cannot be read"),
        (CLEAN.replace("1130", ""), "line 3: the high is empty"),
        (CLEAN.replace("1130", "1,130"), "line 3: it has more than the 6 columns"),
        (CLEAN.replace("1130", "1000"), "line 3: the high 1000 is below the low 1105.07"),
        (CLEAN.replace("1130", "9" * 19), "line 3: the high 9+ passes 2"),
        (CLEAN.replace("1001.01", "0"), "line 4: the low 0 is not above zero"),
        (CLEAN.replace("01-14", "01-13"), "line 2 and 0.csv, line 3 have the same time"),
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
    assert SAMPLE_FILE.read_text() == synthetic_csv()


def test_the_sample_has_a_year_of_trends_ranges_and_crashes():
    closes = sample_market().series.fields[3]
    month, two_days = (closes[bars:] / closes[:-bars] for bars in (720, 48))
    ranges = np.lib.stride_tricks.sliding_window_view(closes, 480)
    assert len(closes) == 365 * 24
    assert month.max() > 1.25
    assert two_days.min() < 0.82
    assert (ranges.max(1) / ranges.min(1)).min() < 1.15
