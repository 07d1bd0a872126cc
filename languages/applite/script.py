"""Event scripts: what to click and type, and what the app must then show.

A script is a JSON list of steps, or the short form, which has a step on each line or after each
semicolon. There, text may be put in double quotes:

    type Ada; type[1] Lovelace; click Greet; exact "Hi, Ada"; shows Ada; hides Error
"""

import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kit.text import excerpt
from languages.rewards import BadTask

MAX_STEPS, MAX_INPUTS = 10_000, 1000
_SHORT_NAMES = {
    "click": "click",
    "type": "type",
    "assert_exact": "exact",
    "assert_shows": "shows",
    "assert_hides": "hides",
}
_ACTIONS = {name: action for action, short in _SHORT_NAMES.items() for name in (action, short)}
_QUOTED = r'"(?:\\.|[^"\\\n])*"'
_SHORT_STEP = re.compile(rf"(\w+)(?:\[(\d{{1,6}})\])?[ \t]*({_QUOTED}[ \t\r]*(?=[;\n]|\Z)|[^;\n]*)")
_BETWEEN_STEPS = re.compile(r"(?:[\s;]|#[^\n]*)*+")


class Step(NamedTuple):
    action: str
    text: str
    # For `type`: which visible input, from 0.
    field: int = 0

    @property
    def is_assertion(self) -> bool:
        return self.action.startswith("assert")

    def record(self) -> dict[str, object]:
        if self.action == "type":
            return {"type": [self.field, self.text] if self.field else [self.text]}
        return {self.action: self.text}

    def __str__(self) -> str:
        field = f"[{self.field}]" if self.field else ""
        return f"{_SHORT_NAMES[self.action]}{field} {json.dumps(self.text, ensure_ascii=False)}"


def script_of(records: object) -> list[Step]:
    """From parsed JSON. Raises `BadTask` unless each step has one meaning, and one asserts."""
    if not isinstance(records, list):
        raise BadTask("a script is a list of steps")
    return _checked([_step(record, number) for number, record in enumerate(records, 1)])


def read_script(text: str) -> list[Step]:
    """From either form."""
    if text.lstrip().startswith("["):
        try:
            return script_of(json.loads(text, object_pairs_hook=without_repeats))
        except (json.JSONDecodeError, RecursionError) as error:
            raise BadTask(f"the script is not valid JSON: {error}") from None
    steps, position = list[Step](), _skip(text, 0)
    while position < len(text):
        found = _SHORT_STEP.match(text, position)
        action = _ACTIONS.get(found[1].lower()) if found else None
        if not (found and action) or (found[2] and action != "type"):
            verbs = ", ".join(_SHORT_NAMES.values())
            wrong = excerpt(text[position:].partition("\n")[0], 20)
            raise BadTask(f"step {len(steps) + 1}, `{wrong}`, starts with none of {verbs}")
        steps.append(Step(action, _unquoted(found[3].strip()), int(found[2] or 0)))
        position = _skip(text, found.end())
    return _checked(steps)


def short_form(steps: Iterable[Step], separator: str = "\n") -> str:
    return separator.join(map(str, steps))


def without_repeats(pairs: Sequence[tuple[str, object]]) -> dict[str, object]:
    """For `json.loads`, which would otherwise keep only the last of two meanings."""
    if len(members := dict(pairs)) < len(pairs):
        raise BadTask("one object has the same key twice, and so two meanings")
    return members


def _step(record: object, number: int) -> Step:
    if isinstance(record, dict) and len(record) > 1:
        keys = excerpt(" and ".join(record), 60)
        raise BadTask(f"step {number} has two meanings ({keys}): make it two steps")
    match record:
        case {"type": [str(text)]}:
            return Step("type", text)
        case {"type": [int(field), str(text)]} if type(field) is int and field >= 0:
            return Step("type", text, field)
        case {"type": _}:
            raise BadTask(f'step {number}: "type" takes [text] or [index, text]')
        case dict():
            for action, text in record.items():
                if action in _SHORT_NAMES and isinstance(text, str):
                    return Step(action, text)
    raise BadTask(f"step {number} must be one of {', '.join(_SHORT_NAMES)}, with its text")


def _checked(steps: list[Step]) -> list[Step]:
    if len(steps) > MAX_STEPS:
        raise BadTask(f"the script has more than {MAX_STEPS:,} steps")
    if any(step.field >= MAX_INPUTS for step in steps):
        raise BadTask(f"a script can type into the first {MAX_INPUTS:,} inputs only")
    if not any(step.is_assertion for step in steps):
        raise BadTask("the script has no assertion, so it checks nothing")
    return steps


def _skip(text: str, position: int) -> int:
    found = _BETWEEN_STEPS.match(text, position)
    assert found
    return found.end()


def _unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    try:
        return str(json.loads(text, strict=False))
    except json.JSONDecodeError:
        raise BadTask(f"{excerpt(text)} has an unknown escape") from None
