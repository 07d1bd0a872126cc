"""Reads JSON Lines a line at a time. Every refusal names its line."""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from languages.applite.script import without_repeats
from languages.rewards import BadTask
from litetui.errors import UserError
from litetui.files import MIB, decoded, display_name, opened

MAX_LINE_BYTES = 16 * MIB

_decode = json.JSONDecoder(object_pairs_hook=without_repeats).decode


def read_json_lines(path: str | Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object, with its place for use in messages. Blank lines are skipped."""
    name = display_name(path)
    with opened(path) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b""), 1):
            place = f"{name}, line {number}"
            if len(line) == MAX_LINE_BYTES:
                raise UserError(f"{place} is longer than the limit of 16 MiB")
            if text := decoded(line, name, number).strip():
                yield place, _object(text, place)


def text_field(record: Mapping[str, Any], key: str, place: str, default: str | None = None) -> str:
    """A whole number counts as its digits, except where a program is wanted."""
    value = record.get(key)
    if value is None and default is not None:
        return default
    if isinstance(value, str) or (type(value) is int and key not in ("source", "ref")):
        return str(value)
    raise UserError(f'{place}: "{key}" {"is missing" if value is None else "must be a string"}')


def _object(text: str, place: str) -> dict[str, Any]:
    if text.startswith("["):
        raise UserError(
            f"{place}: expected one JSON object on each line, and this starts an array; "
            "`jq -c '.[]'` converts one"
        )
    try:
        record = _decode(text)
    except BadTask as error:
        raise UserError(f"{place}: {error}") from None
    except (ValueError, RecursionError) as error:
        reason = error.msg if isinstance(error, json.JSONDecodeError) else "too large or deep"
        raise UserError(f"{place}: expected one JSON object on each line ({reason})") from error
    if not isinstance(record, dict):
        raise UserError(f"{place}: expected one JSON object on each line")
    return record
