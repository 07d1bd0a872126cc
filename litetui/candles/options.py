"""What a user can say about a candle file that the file does not say itself."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ReadOptions:
    # What each column means, in order. Any other name skips its column.
    columns: tuple[str, ...] | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    price_decimals: int | None = None
    volume_decimals: int | None = None
    drop_bad_rows: bool = False
