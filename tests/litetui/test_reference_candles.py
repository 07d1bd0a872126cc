import pytest


@pytest.fixture
def show(cli, reference):
    def run(*names, options=()):
        return cli(
            "candles", "show", "--csv", *(reference / "candles" / n for n in names), *options
        )

    return run


def test_every_layout_gives_the_same_candles(show, reference):
    folder, clean = reference / "candles", show("clean.csv").out
    assert clean.count("\n") == 61
    layouts = [path for path in folder.iterdir() if path.suffix in (".csv", ".json", ".zip")]
    for path in [*layouts, "special/yahoo_float_noise.csv", "special/duplicate_identical.csv"]:
        is_unnamed = str(path).endswith("coinbase.json")
        options = ["--columns", "time,low,high,open,close,volume"] * is_unnamed
        assert show(path, options=options).out == clean, path
    assert show(*sorted((folder / "binance_parts").iterdir(), reverse=True))[1:] == (clean, "")


def test_the_special_files_load(show):
    clean, meme = show("clean.csv").out.splitlines(), show("special/meme_coin_clean.csv").out
    assert show("special/meme_coin.csv").out == show("special/meme_coin_exponent.json").out == meme

    def prices(lines):
        return [line.rpartition(",")[0] for line in lines]

    rounded, bare = show("special/meme_coin_fractional_volume.csv"), show("special/no_volume.csv")
    assert prices(rounded.out.splitlines()) == prices(meme.splitlines())
    assert prices(bare.out.splitlines()) == prices(clean)
    assert ("rounded" in rounded.err, "volume is missing" in bare.err) == (True, True)
    holed = show("special/yahoo_null_rows.csv")
    assert holed.out.splitlines() == [x for x in clean if x[5:10] not in ("01-20", "02-17")]
    assert "line 21, 49" in holed.err
    told = show("special/refuse_ambiguous_dates.csv", options=["--date-order", "month-first"])
    assert told.out.splitlines() == clean[:13]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("coinbase.json", "--columns time,low,high,open,close,volume"),
        ("binance_spot.zip.CHECKSUM", "not candles"),
        ("special/refuse_duplicate_time.csv", "line 33 are both at 2025-01-31"),
        ("special/refuse_high_below_low.csv", "line 18: the high 1226.68 is below the low 1234.30"),
        ("special/refuse_ambiguous_dates.csv", "day and month"),
        ("special/refuse_header_only.csv", "a header but no candles"),
        ("special/refuse_zero_prices.csv", "from line 2 on, the prices are zero"),
    ],
)
def test_the_bad_files_are_refused(show, name, cause):
    ran = show(name)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
