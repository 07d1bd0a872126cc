"""Draws a family's values and fills its templates. docs/curriculum.md describes the notation."""

import re
from collections.abc import Mapping
from functools import cache
from random import Random
from types import CodeType, SimpleNamespace
from typing import Any

from litetui.curriculum.toolbox import TOOLBOX

Scope = dict[str, Any]

_REFERENCE = re.compile(r"\$(?:\$|\{([^{}]+)\}|([A-Za-z_]\w*(?:\.[a-z_]\w*)*))", re.ASCII)
_RANGE = re.compile(r"(.*[\w)\]])\.\.([-\w(].*)")


class Unmet(Exception):
    """The values that were drawn do not meet a `require`."""


def draw_values(
    table: Mapping[str, Any], lists: Mapping[str, Any], random: Random, outer: Scope | None = None
) -> Scope:
    """Draws the `values` of a family or a part, in order. Each can use those before it."""
    scope = dict(outer or TOOLBOX)
    for name, rule in table.get("values", {}).items():
        scope[name] = _draw(rule, lists, random, scope)
    if not evaluate(table.get("require", "True"), scope):
        raise Unmet
    return scope


def fill(template: str, scope: Scope) -> str:
    def text(found: re.Match[str]) -> str:
        if found[0] == "$$":
            return "$"
        value = evaluate(found[1] or found[2], scope)
        return str(value).lower() if isinstance(value, bool) else str(value)

    return _REFERENCE.sub(text, template)


def evaluate(expression: str, scope: Scope) -> Any:
    # Only the files that ship with litetui are read as families, so this runs no one else's code.
    return eval(_compiled(expression), scope)


def _draw(rule: Any, lists: Mapping[str, Any], random: Random, scope: Scope) -> Any:
    if isinstance(rule, list):
        return _draw(random.choice(rule), lists, random, scope)
    if isinstance(rule, dict):
        inner = draw_values(rule, lists, random, scope)
        part = {name: inner[name] for name in rule.get("values", {})}
        for name in [name for name in rule if name not in ("values", "require")]:
            field = random.choice(rule[name]) if isinstance(rule[name], list) else rule[name]
            part[name] = fill(field, inner) if isinstance(field, str) else field
        return SimpleNamespace(**part)
    if not isinstance(rule, str):
        return rule
    if rule.startswith("@") and rule[1:].isidentifier():
        return _draw(lists[rule[1:]], lists, random, scope)
    if rule.startswith("= "):
        return evaluate(rule[2:], scope)
    if bounds := _RANGE.fullmatch(rule):
        low, high = (evaluate(bound, scope) for bound in bounds.groups())
        if low > high:
            raise Unmet
        return random.randint(low, high)
    return fill(rule, scope)


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression.strip(), expression, "eval")
