"""Reads the cases of `run --batch`. All are read first, so a bad line leaves no half result."""

from dataclasses import dataclass, replace
from typing import Any

from kit.budgets import INT_MAX
from languages.applite import AppEvent, Click, Type
from languages.record import Conditions
from litetui.errors import UserError
from litetui.json_lines import read_json_lines


@dataclass(frozen=True)
class Case:
    # Its `id`, if it has one, to repeat in the result.
    identity: dict[str, object]
    source: str
    conditions: Conditions


def read_cases(path: str, defaults: Conditions) -> list[Case]:
    return [_case(record, place, defaults) for place, record in read_json_lines(path)]


def _case(record: dict[str, Any], place: str, defaults: Conditions) -> Case:
    source, events = record.get("source"), record.get("events") or []
    if not isinstance(source, str):
        raise UserError(f'{place}: a case needs a "source" string')
    if not isinstance(events, list):
        raise UserError(f'{place}: "events" must be a list')
    limits = {key: record[key] for key in ("fuel", "output_bytes") if record.get(key) is not None}
    for key, limit in limits.items():
        if type(limit) is not int or not 0 <= limit <= INT_MAX:
            raise UserError(f'{place}: "{key}" must be a whole number from 0 to {INT_MAX}')
    conditions = replace(defaults, events=[_event(each, place) for each in events], **limits)
    return Case({"id": record["id"]} if "id" in record else {}, source, conditions)


def _event(record: object, place: str) -> AppEvent:
    match record:
        case {"click": int(button)} if not isinstance(button, bool):
            return Click(button)
        case {"input": str(state), "text": str(text)}:
            return Type(state, text)
    raise UserError(f'{place}: an event is {{"click": number}} or {{"input": state, "text": text}}')
