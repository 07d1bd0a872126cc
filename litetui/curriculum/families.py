"""Loads a language's families, and draws one example from a family."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from kit.machine import show
from litetui.curriculum.assembly import assemble
from litetui.curriculum.notation import Scope, draw_values, fill
from litetui.curriculum.wording import worded
from litetui.places import DATA


@dataclass(frozen=True)
class Draft:
    """Nothing about it has been checked yet."""

    spec: str
    program: str
    # What Python, working from the same values, says that a prooflite program should print.
    answer: list[str] | None


@dataclass(frozen=True, eq=False)
class Family:
    language: str
    # Its file's name, then its own.
    name: str
    table: Mapping[str, Any]
    lists: Mapping[str, Any]

    @property
    def weight(self) -> float:
        return float(self.table.get("weight", 1))

    def draft(self, random: Random) -> Draft:
        """Raises `Unmet` if the values that it drew will not do."""
        table = self.table
        scope = draw_values(table, self.lists, random, _words(self.language))
        spec = worded(fill(random.choice(table.get("specs", [""])), scope), random)
        program = assemble(self.language, fill(table["program"], scope))
        return Draft(spec, program, _answer(table["answer"], scope) if "answer" in table else None)


@cache
def load_families(language: str) -> list[Family]:
    files = _files(language)
    lists: dict[str, Any] = {}
    for topic, data in files.items():
        if repeated := lists.keys() & data.get("lists", {}).keys():
            raise ValueError(f"{language}/{topic} defines the list {min(repeated)} again")
        lists |= data.get("lists", {})
    return [
        Family(language, f"{topic}/{table['name']}", table, lists)
        for topic, data in files.items()
        for table in data.get("family", [])
    ]


@cache
def _files(language: str) -> dict[str, dict[str, Any]]:
    paths = sorted((DATA / "curriculum" / language).glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}


@cache
def _words(language: str) -> Scope:
    words = {k: v for data in _files(language).values() for k, v in data.get("words", {}).items()}
    return draw_values({"values": words}, {}, Random(0))


def _answer(code: str, scope: Scope) -> list[str]:
    printed: list[str] = []

    def collect(*values: Any) -> None:
        for value in values:
            printed.extend(map(show, value if isinstance(value, Iterable) else [value]))

    exec(fill(code, scope), scope | {"print": collect})
    return printed
