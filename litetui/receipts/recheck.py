"""Makes a receipt again from its stated inputs, and compares every part of the two."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from os.path import commonprefix
from threading import Event, Timer

from kit import Cancelled
from kit.text import excerpt
from litetui.candles.markets import conditions_for
from litetui.errors import UserError
from litetui.receipts.reading import Candles, check_of, parse_receipt, work_of
from litetui.receipts.writing import Work, inputs_of, result_of

DEFAULT_SECONDS = 10
_ABSENT = object()
_CONTEXT = 20


@dataclass(frozen=True)
class Difference:
    field: str
    stated: str
    found: str

    def __str__(self) -> str:
        return f"{self.field}: the receipt has {self.stated}, and the recheck {self.found}"


@dataclass(frozen=True)
class Recheck:
    work: Work
    # As it was made again. It has no result if its inputs already differ.
    receipt: dict[str, object]
    differences: list[Difference]


def recheck(text: str, candles: Candles | None = None, seconds: float = DEFAULT_SECONDS) -> Recheck:
    """Raises `UserError` if it is no receipt, or if its work takes longer than `seconds`."""
    stated, cancel = parse_receipt(text), Event()
    work, result = work_of(stated, candles, cancel), stated.pop("result", _ABSENT)
    # The first run may compile the evaluator, which is not the receipt's fault.
    work.language.run("", conditions_for([work.language.name]))
    (timer := Timer(seconds, cancel.set)).start()
    try:
        work = replace(work, check=check_of(stated, work))
        if differences := [*_differences(stated, found := inputs_of(work), "")]:
            return Recheck(work, found, differences)
        found["result"] = result_of(work)
    except Cancelled:
        raise UserError(
            f"not confirmed: its work takes over {seconds:g} s. Allow more with --timeout"
        ) from None
    finally:
        timer.cancel()
    return Recheck(work, found, [*_differences(result, found["result"], "result")])


def _differences(stated: object, found: object, field: str) -> Iterator[Difference]:
    """It goes only as deep as `found`. Types count, so that `true` is not 1."""
    if isinstance(stated, dict) and isinstance(found, dict):
        for key in found | stated:
            inner = f"{field}.{excerpt(key)}".lstrip(".")
            yield from _differences(stated.get(key, _ABSENT), found.get(key, _ABSENT), inner)
    elif isinstance(stated, list) and isinstance(found, list) and len(stated) == len(found):
        for place, pair in enumerate(zip(stated, found, strict=True)):
            yield from _differences(*pair, f"{field}[{place}]")
    elif type(stated) is not type(found) or stated != found:
        shown = _shown(stated), _shown(found)
        start = max(0, len(commonprefix(shown)) - _CONTEXT)  # noqa: RUF071
        yield Difference(field, *("…" * bool(start) + excerpt(each[start:], 70) for each in shown))


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return f"{'a list' if isinstance(value, list) else 'an object'} of {len(value):,}"
    return "nothing" if value is _ABSENT else json.dumps(value)
