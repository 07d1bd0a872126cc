"""The options and kinds of value that several commands share. It imports nothing slow."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from decimal import Decimal, InvalidOperation

from languages import NAMES

FILE_HELP = "a .prooflite, .stratlite or .applite file, or - for standard input"
_PRICES = ("open", "high", "low", "close")


def add_language(parser: ArgumentParser) -> None:
    parser.add_argument("language", choices=NAMES, metavar="LANG", help=", ".join(NAMES))


def add_language_override(parser: ArgumentParser) -> None:
    explained = "when the name does not tell (standard input defaults to prooflite)"
    parser.add_argument("--lang", choices=NAMES, metavar="LANG", help=explained)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_receipt(parser: ArgumentParser) -> None:
    parser.add_argument("--receipt", metavar="OUT", help="write a file that `recheck` can confirm")


def add_host(parser: ArgumentParser) -> None:
    explained = "prooflite: allow calls of abs, min, max, isqrt, next and roll"
    parser.add_argument("--host", action="store_true", help=explained)


def add_fuel(parser: ArgumentParser) -> None:
    parser.add_argument("--fuel", type=whole(0), metavar="N", help="for each run, bar or event")


def add_candles(parser: ArgumentParser) -> None:
    explained = "repeat it, or quote a *, to join files (default: a synthetic sample)"
    parser.add_argument("--candles", action="append", default=[], metavar="F", help=explained)
    add_reading(parser)


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading candles").add_argument
    explained = "each column's meaning, such as time,low,high,open,close,volume; - skips one"
    add("--columns", type=_columns, metavar="NAMES", help=explained)
    add("--date-order", choices=("day-first", "month-first"), help="for dates such as 01/02/2025")
    add("--decimal-mark", choices=("point", "comma"), help="for numbers such as 1,234")
    add("--price-decimals", type=whole(0, 18), metavar="N", help="a tick is 10^-N")
    add("--volume-decimals", type=whole(-18, 18), metavar="N", help="a unit of volume is 10^-N")
    add("--drop-bad-rows", action="store_true", help="leave bad rows out, and say which")


def add_costs(parser: ArgumentParser, *, protocol: bool = False) -> None:
    basis = "the train window's mean close" if protocol else "each fill's price"
    add = parser.add_argument_group(
        f"costs (default: 5 and 1 basis points of {basis})"
    ).add_argument
    for cost in ("fee", "slippage"):
        add(f"--{cost}-bps", type=_millionths, metavar="X", help="basis points of each fill")
        add(f"--{cost}-ticks", type=whole(0, 2**53), metavar="N", help="ticks for each order")


def add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument
    explained = "a run, checkpoint, GGUF file, Hugging Face id or URL (default: bundled)"
    add("--model", default="bundled", metavar="M", help=explained)
    add("--timeout", type=whole(1, 10**6), metavar="SECONDS", help="for a silent URL (default: 60)")


def add_sampling(parser: ArgumentParser) -> None:
    add_model(parser)
    add = parser.add_argument
    add("--seed", type=whole(0), metavar="S", help="repeat the same candidates")
    add(
        "--temperature",
        type=lambda text: float(amount(text)),
        metavar="T",
        help="default: 0.4, but 0.7 for later rounds and for styles",
    )
    add("--no-grammar", dest="grammar", action="store_false", help="let it write what won't parse")


def language_name(text: str) -> str:
    if text not in NAMES:
        raise ArgumentTypeError(f"choose from {', '.join(NAMES)}")
    return text


def whole(least: int, most: int = 2**63 - 1) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return number


def amount(text: str) -> Decimal:
    try:
        if 0 <= (value := Decimal(text)) < 10**18:
            return value
    except InvalidOperation:
        pass
    raise ArgumentTypeError("must be a number such as 2500.50")


def _millionths(text: str) -> int:
    ppm = amount(text) * 100
    if ppm != int(ppm) or ppm > 1_000_000:
        raise ArgumentTypeError("must be from 0 to 10000, with at most 2 decimals")
    return int(ppm)


def _columns(text: str) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for name in text.split(","))
    meant = [name for name in names if name not in ("-", "_", "", "skip")]
    known = {"date", "time", *_PRICES, "volume"}
    if len({*meant}) < len(meant) or not known >= {*meant} >= {*_PRICES}:
        raise ArgumentTypeError(
            "name open, high, low and close once each, and perhaps date, time and volume; "
            "write - for any other column"
        )
    return names
