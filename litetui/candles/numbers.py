"""Turns columns of decimal text into whole ticks. No value passes through a float."""

import polars as pl

# Every number is first held exactly, as a 128-bit count of 10^-18.
PLACES = 18

_WITH_POINT = r"^(\d{1,3}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?$"
_WITH_COMMA = r"^([1-9]\d{0,2}([.\s]\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?$"


def uses_decimal_comma(cells: pl.Series, separator: str) -> bool | None:
    """None if the cells read equally well either way, as 1,234 and 1.234 can."""
    has_comma = cells.str.contains(",", literal=True).any()
    # Only where commas are decimal do spreadsheets separate with semicolons.
    if not has_comma and (separator != ";" or not cells.str.contains(".", literal=True).any()):
        return False
    with_point, with_comma = (cells.str.contains(form).sum() for form in (_WITH_POINT, _WITH_COMMA))
    return None if with_point == with_comma else bool(with_comma > with_point)


def exact(cells: pl.Series, decimal_comma: bool) -> pl.Series:
    """Null where a cell is no number."""
    if decimal_comma:
        plain = cells.str.replace_all(r"[.\s]", "").str.replace(",", ".", literal=True)
        cells = plain.set(~cells.str.contains(_WITH_COMMA), None)
    elif cells.str.contains(",", literal=True).any():
        plain = cells.str.replace_all(",", "", literal=True)
        cells = plain.set(~cells.str.contains(_WITH_POINT), None)
    return cells.cast(pl.Decimal(38, PLACES), strict=False).to_physical()


def decimals_needed(values: pl.Series, at_least: int) -> int:
    """Zeros that only pad a number do not count."""
    decimals = at_least
    # The first rows nearly always settle it, and then the rest are read once.
    for part in (values.head(1000), values):
        while pl.select((pl.lit(part) % 10 ** (PLACES - decimals) != 0).any()).item():
            decimals += 1
    return decimals


def to_ticks(values: pl.Series, decimals: int) -> pl.Series:
    """Rounds half up. Null where the result does not fit in 64 bits."""
    unit: int = 10 ** (PLACES - decimals)
    return pl.select((pl.lit(values) + unit // 2) // unit).to_series().cast(pl.Int64, strict=False)
