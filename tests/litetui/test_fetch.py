import hashlib
import io
import zipfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from litetui.candles import fetch


@pytest.fixture
def binance(serve, monkeypatch):
    """The files that a mirror holds, and the paths that it was asked for."""
    files, asked = {}, []
    periods = [("monthly", "2025-01", 31), ("monthly", "2025-02", 28)]
    for kind, period, days in [*periods, ("daily", "2025-03-01", 1), ("daily", "2025-03-02", 1)]:
        start = datetime.fromisoformat(f"{period}-01"[:10]).replace(tzinfo=UTC)
        times = [int((start + timedelta(days=n)).timestamp()) * 1000 for n in range(days)]
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.writestr("a.csv", "".join(f"{t},10.5,12,9,11,3,{t + 1}\n" for t in times))
        path = f"/data/spot/{kind}/klines/ABUSDT/1d/ABUSDT-1d-{period}.zip"
        files[path] = content.getvalue()
        files[f"{path}.CHECKSUM"] = hashlib.sha256(files[path]).hexdigest().encode() + b"  a.zip\n"

    def answer(_method, path, _body):
        asked.append(path)
        return (200, files[path]) if path in files else (404, b"")

    monkeypatch.setenv("LITETUI_BINANCE_URL", serve(answer))
    monkeypatch.setattr(fetch, "_today", lambda: date(2025, 3, 3))
    return files, asked


def test_months_and_the_running_months_days_are_joined_cut_and_cached(cli, binance):
    arguments = "candles", "fetch", "ab/usdt", "1d", "2025-01-30", "2025"
    rows = Path(cli(*arguments).out.strip()).read_text().splitlines()
    assert (len(rows), rows[1]) == (33, "2025-01-30T00:00:00Z,10.50,12.00,9.00,11.00,3")
    binance[1].clear()
    assert cli(*arguments, "-o", "out.csv").out == "out.csv\n"
    assert (Path("out.csv").read_text().splitlines(), binance[1]) == (rows, [])


def test_a_damaged_download_is_not_kept_and_a_damaged_cache_is_mended(cli, binance):
    files, arguments = binance[0], ("candles", "fetch", "ABUSDT", "1d", "2025-01")
    path = next(iter(files))
    whole, files[path] = files[path], files[path][:-1]
    ran = cli(*arguments)
    assert (ran.status, "does not match its checksum" in ran.err) == (2, True)
    assert not [*Path("home").rglob("*.zip")]
    files[path] = whole
    assert cli(*arguments).status == 0
    next(Path("home").rglob("*.zip")).write_bytes(b"rot")
    assert "31 candles" in cli(*arguments).err


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("ABUSDT", "1d", "2024-12", "2025-01"), 0, "nothing is published for 2024-12"),
        (("NOPE", "1d", "2025-01"), 2, "check the symbol"),
        (("../x", "1d", "2025-01"), 2, "letters and digits"),
        (("ABUSDT", "7h", "2025-01"), 2, "the intervals are"),
        (("ABUSDT", "1d", "2025-13"), 2, "write 2025-13 as"),
        (("ABUSDT", "1d", "2026"), 2, "published for"),
    ],
)
def test_what_cannot_be_had_is_named(cli, binance, arguments, status, words):
    ran = cli("candles", "fetch", *arguments)
    assert (ran.status, words in ran.err) == (status, True)
