"""Downloads Binance's public spot candles. An archive is kept only if it matches its checksum."""

import calendar
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import numpy as np

from languages.backtestlite import Market
from languages.stratlite import Series
from litetui.candles.containers import CHECKSUM_ENDING, matches_checksum
from litetui.candles.markets import load_market
from litetui.errors import UserError
from litetui.files import MIB, write_bytes
from litetui.places import cache_folder

BINANCE = "https://data.binance.vision"
INTERVALS = "1s 1m 3m 5m 15m 30m 1h 2h 4h 6h 8h 12h 1d 3d 1w 1mo".split()  # noqa: SIM905
_FIRST_PUBLISHED = date(2017, 7, 1)
_LARGEST_ARCHIVE = 512 * MIB
_TIMEOUT_SECONDS, _AT_ONCE = 30, 6
# A month's archive appears some days after it ends. Until then there are only its days.
_MONTHLY_DELAY = timedelta(days=10)
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Order:
    symbol: str
    interval: str
    first: date
    last: date
    url: str

    @property
    def name(self) -> str:
        return f"{self.symbol}-{self.interval}-{self.first}-to-{self.last}"


def order_for(symbol: str, interval: str, start: str, end: str | None, url: str | None) -> Order:
    """With no end, the order is for the one year, month or day that `start` names."""
    symbol, url = re.sub("[-/_]", "", symbol).upper(), (url or BINANCE).rstrip("/")
    if not re.fullmatch("[A-Z0-9]{2,30}", symbol):
        raise UserError("a symbol is letters and digits, such as BTCUSDT")
    if interval not in INTERVALS:
        raise UserError(f"the intervals are {', '.join(INTERVALS)}")
    if not url.startswith(("https://", "http://")):
        raise UserError("the address must start with https:// or http://")
    first, last = _days_of(start)[0], _days_of(end or start)[1]
    if first > last:
        raise UserError(f"{start} is after {end}")
    yesterday = _today() - _DAY
    if first > yesterday or last < _FIRST_PUBLISHED:
        raise UserError(f"candles are published for {_FIRST_PUBLISHED} to {yesterday}")
    return Order(symbol, interval, max(first, _FIRST_PUBLISHED), min(last, yesterday), url)


def fetch(order: Order, progress: Callable[[int, int], None]) -> tuple[Market, list[str]]:
    months, archives, missing = [*_months(order)], list[Path](), list[str]()
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        for done, found in enumerate(pool.map(lambda m: _month(order, m), months), 1):
            archives += filter(None, found.values())
            missing += [period for period, path in found.items() if not path]
            progress(done, len(months))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if not archives:
        wanted = f"{order.symbol} {order.interval} candles from {order.first} to {order.last}"
        raise UserError(f"{order.url} has no {wanted}: check the symbol and the dates")
    market, notices = load_market([*map(str, archives)])
    if missing:
        notices.append(f"nothing is published for {', '.join(missing)}")
    return _cut(market, order), notices


def _today() -> date:
    return datetime.now(UTC).date()


def _days_of(period: str) -> tuple[date, date]:
    try:
        year, month, day = [*map(int, period.split("-", 2)), None, None][:3]
        first = date(year or 0, 1 if month is None else month, 1 if day is None else day)
    except (ValueError, OverflowError):
        raise UserError(f"write {period} as 2024, 2024-06 or 2024-06-30") from None
    return first, first if day else _month_end(first.replace(month=month or 12))


def _month_end(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])


def _months(order: Order) -> Iterator[date]:
    month = order.first.replace(day=1)
    while month <= order.last:
        yield month
        month = _month_end(month) + _DAY


def _month(order: Order, month: date) -> dict[str, Path | None]:
    end, period = _month_end(month), f"{month:%Y-%m}"
    whole = _archive(order, "monthly", period) if end < _today() else None
    if whole or end + _MONTHLY_DELAY < _today():
        return {period: whole}
    days = (month + offset * _DAY for offset in range(end.day))
    return {
        str(d): _archive(order, "daily", str(d)) for d in days if order.first <= d <= order.last
    }


def _archive(order: Order, kind: str, period: str) -> Path | None:
    name = f"{order.symbol}-{order.interval}-{period}.zip"
    # By source, so that a mirror's files never pass for Binance's.
    path = cache_folder("candles", re.sub(r"\W+", "-", order.url.partition("//")[2])) / name
    checksum = path.with_name(name + CHECKSUM_ENDING)
    is_kept = path.exists() and checksum.exists()
    if is_kept and matches_checksum(path.read_bytes(), checksum.read_bytes()):
        return path
    url = f"{order.url}/data/spot/{kind}/klines/{order.symbol}/{order.interval}/{name}"
    if (content := _download(url)) is None:
        return None
    if (published := _download(url + CHECKSUM_ENDING)) is None:
        raise UserError(f"{url} has no checksum beside it, so it was not kept")
    if not matches_checksum(content, published):
        raise UserError(f"{url} does not match its checksum, so it was not kept; try again")
    write_bytes(checksum, published)
    write_bytes(path, content)
    return path


def _download(url: str) -> bytes | None:
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as reply:
            content: bytes = reply.read(_LARGEST_ARCHIVE)
            return content
    except (OSError, HTTPException, ValueError) as error:
        if isinstance(error, HTTPError) and error.code == 404:
            return None
        raise UserError(f"cannot download {url}: {getattr(error, 'reason', error)}") from error


def _cut(market: Market, order: Order) -> Market:
    assert market.times is not None
    ends = np.array([order.first, order.last + _DAY], "datetime64[us]").astype(np.int64)
    bars = slice(*np.searchsorted(market.times, ends))
    if bars.start == bars.stop:
        raise UserError(f"no {order.interval} candle opens from {order.first} to {order.last}")
    series = Series(market.series.fields[:, bars])
    return replace(market, name=order.name, series=series, times=market.times[bars])
