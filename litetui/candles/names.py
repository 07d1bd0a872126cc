"""What a column's name says that it holds."""

import re
import unicodedata

PRICES = ("open", "high", "low", "close")

# For each meaning, its names with the likeliest first. Only letters count, without their accents.
_SPELLINGS = {
    "time": "opentime timeopen starttime timeperiodstart timestamp unixtimestamp unix datetime "
    "datetimeutc gmttime localtime timeutc epoch ts start begin time zeit uhrzeit heure hora t",
    "date": "date day tradedate datum fecha data dato 日期 日付 дата",
    "open": "open o eroffnung eroffnungskurs erster ouverture ouv apertura abertura otwarcie "
    "开盘 始値 откр открытие",
    "high": "high h max hoch hochstkurs tageshoch haut plushaut maximo maxima massimo hoog "
    "najwyzszy 最高 高値 макс",
    "low": "low l min tief tiefstkurs tagestief bas plusbas minimo minima laag najnizszy "
    "最低 安値 мин",
    "close": "close c closelast last schluss schlusskurs zuletzt cloture dernier cierre "
    "fechamento chiusura ultimo slot zamkniecie 收盘 終値 закрытие price kurs цена",
    "volume": "volume vol v realvolume basevolume volumen stucke wolumen 成交量 出来高 объем "
    "tickvol tickvolume volumefrom sharestraded",
    "symbol": "symbol ticker pair",
}
_NAMES = {meaning: spellings.split() for meaning, spellings in _SPELLINGS.items()}
# With one of these words, "Open Interest" or "Volume MA" is not the column that it sounds like.
_OTHER_THING = re.compile(
    r"\b(time|date|timestamp|interest|int|adj|adjusted|prev|previous|change|week|wk|ma|sma|ema|avg"
    r"|average|weighted|quote|taker|buy|sell|up|down|delta|ratio)\b"
)


def columns_named(cells: list[str], meaning: str) -> list[list[int]]:
    """The columns that could have this meaning, in groups, the likeliest group first."""
    names = [*map(_words, cells)]
    compact = [name.replace(" ", "") for name in names]
    groups = [[i for i, name in enumerate(compact) if name == each] for each in _NAMES[meaning]]
    if meaning != "symbol":
        # Such as "Volume BTC", "Open Price" or "AAPL.Close".
        others = _OTHER_THING if meaning in (*PRICES, "volume") else re.compile("close|end")
        loose = [i for i, n in enumerate(names) if meaning in n.split() and not others.search(n)]
        groups.insert(len(groups) if meaning in ("time", "date") else 1, loose)
    return [group for group in groups if group]


def _words(cell: str) -> str:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", cell[:200])
    plain = unicodedata.normalize("NFKD", spaced.casefold())
    return " ".join(
        re.findall(r"[^\W\d_]+", "".join(c for c in plain if not unicodedata.combining(c)))
    )
