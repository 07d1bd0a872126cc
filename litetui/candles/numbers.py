"""Reads numbers as people and spreadsheets write them."""

import re

from kit.text import excerpt
from litetui.candles.frames import pl
from litetui.candles.options import ReadOptions
from litetui.candles.sheet import Sheet
from litetui.errors import UserError

# What stands in a cell that has no value.
NOTHING = ("", "null", "nan", "n/a", "na", "#n/a", "none", "-", "--")

_DECORATION = r"US\$|R\$|USD|EUR|[$€£¥₹₩\s'’]"  # noqa: RUF001
_MULTIPLES = {"K": "e3", "k": "e3", "M": "e6", "B": "e9", "T": "e12"}
_ENDING = "([eE][-+]?[0-9]+|[KkMBT])?$"
_FORMS = {
    "point": r"^[-+]?([1-9][0-9]{0,2}(,[0-9]{2,3})*,[0-9]{3}|[0-9]*)(\.[0-9]*)?" + _ENDING,
    "comma": r"^[-+]?([1-9][0-9]{0,2}(\.[0-9]{3})+|[0-9]*)(,[0-9]*)?" + _ENDING,
}


def looks_numeric(cell: str) -> bool:
    return cell.replace(".", "", 1).isdecimal() or bool(_marks_that_fit(cell))


def decimal_mark(cells: list[str], sheet: Sheet, options: ReadOptions) -> str:
    """Refuses cells that read equally well either way, as 1,234 and 1.234 can."""
    if options.decimal_mark:
        return options.decimal_mark
    doubtful = [c for c in cells if "," in c or (sheet.favours_decimal_comma and "." in c)]
    fits = [_marks_that_fit(cell) for cell in cells] if doubtful else [["point"]]
    point, comma = fits.count(["point"]), fits.count(["comma"])
    if point == comma:
        raise UserError(
            f"{sheet.name}: cannot tell whether a number such as {excerpt(doubtful[0])} has "
            "decimals or thousands; give `--decimal-mark point` or `--decimal-mark comma`"
        )
    return "point" if point > comma else "comma"


def plain_digits(cells: pl.Series, decimal_comma: bool) -> pl.Series:
    """As Python would write each number. Null where a cell is none."""
    bare = pl.lit(cells).str.replace_all(_DECORATION, "")
    marks = {".": "", ",": "."} if decimal_comma else {",": ""}
    is_number = bare.str.contains(_FORMS["comma" if decimal_comma else "point"])
    return pl.select(pl.when(is_number).then(bare.str.replace_many(marks | _MULTIPLES))).to_series()


def to_floats(cells: pl.Series, decimal_comma: bool) -> pl.Series:
    """Null where a cell is no number. A float holds any number of up to 15 digits exactly."""
    floats = cells.cast(pl.Float64, strict=False)
    if cells.dtype == pl.String and (decimal_comma or floats.null_count() > cells.null_count()):
        floats = plain_digits(cells, decimal_comma).cast(pl.Float64, strict=False)
    return floats.fill_nan(None)


def _marks_that_fit(cell: str) -> list[str]:
    bare = re.sub(_DECORATION, "", cell[:100])
    has_digit = any(map(str.isdigit, bare))
    return [mark for mark, form in _FORMS.items() if has_digit and re.match(form, bare)]
