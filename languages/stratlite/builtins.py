"""What a strategy can ask about the market. Nothing here can name a bar that has not closed."""

from typing import NamedTuple

# In the order of a series' rows.
FIELDS = ("open", "high", "low", "close", "volume")
OPEN, HIGH, LOW, CLOSE, VOLUME = range(len(FIELDS))

INDICATORS = ("sma", "ema", "rsi", "highest", "lowest")
SMA, EMA, RSI, HIGHEST, LOWEST = range(len(INDICATORS))

ARGUMENT_COUNTS = dict.fromkeys((*FIELDS, *INDICATORS), 1) | {"position": 0, "entry_price": 0}
SIDES = {"long": 1, "short": -1, "flat": 0}
SIDE_NAMES = {side: name for name, side in SIDES.items()}

MAX_TICKS = 2**53
MAX_LOOKBACK = 4096
DEFAULT_FUEL = 25_000


class Indicator(NamedTuple):
    # An index into INDICATORS.
    kind: int
    window: int
