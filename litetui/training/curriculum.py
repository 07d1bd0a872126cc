"""Expands the families in `data/tasks` into any number of seeded tasks.

A family has `specs`, one `program`, and `values`. `$name` stands for a value, and `{a|b}` in a spec
for either wording. A value is a range ("2..9"), a list to choose from, or the name of a list in
the file's `choices`. A choice that is a table sets several names at once.
"""

import re
import tomllib
from collections.abc import Container, Hashable, Iterator
from dataclasses import dataclass
from random import Random
from string import Template
from typing import Any

import languages
from languages.record import Conditions
from litetui.places import DATA

_WORDINGS = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class Task:
    language: str
    spec: str
    reference: str
    behaviour: Hashable


class Curriculum:
    def __init__(self, language: str, conditions: Conditions) -> None:
        self._language, self._conditions = languages.find(language), conditions
        data = tomllib.loads((DATA / "tasks" / f"{language}.toml").read_text(encoding="utf-8"))
        self._words: dict[str, str] = data.get("words", {})
        self._choices: dict[str, list[Any]] = data.get("choices", {})
        self.families: list[dict[str, Any]] = data["family"]

    def tasks(self, random: Random, avoiding: Container[str] = ()) -> Iterator[Task]:
        """An endless stream of verified tasks, none with a spec in `avoiding`."""
        turns = [family for family in self.families for _ in range(family.get("weight", 1))]
        while True:
            for family in random.sample(turns, len(turns)):
                task = self.draw(family, random)
                if task and task.spec not in avoiding:
                    yield task

    def draw(self, family: dict[str, Any], random: Random) -> Task | None:
        """None if these values give a program that does not pass, such as one that never trades."""
        values = dict(self._words)
        for name, rule in family.get("values", {}).items():
            chosen = self._choose(rule, random)
            values |= chosen if isinstance(chosen, dict) else {name: chosen}
        reference = _fill(family["program"], values).strip()
        outcome = self._language.examine(reference, self._conditions)
        if outcome.rung != "ok":
            return None
        spec = _word(_fill(random.choice(family["specs"]), values), random)
        return Task(self._language.name, spec, reference, outcome.behaviour)

    def _choose(self, rule: str | list[Any], random: Random) -> Any:
        if isinstance(rule, str) and ".." in rule:
            return random.randint(*map(int, rule.split("..")))
        return random.choice(self._choices[rule] if isinstance(rule, str) else rule)


def _fill(template: str, values: dict[str, str]) -> str:
    while "$" in template:
        template = Template(template).substitute(values)
    return template


def _word(spec: str, random: Random) -> str:
    while "{" in spec:
        spec = _WORDINGS.sub(lambda options: random.choice(options[1].split("|")), spec)
    if random.random() < 0.5:
        spec = spec[0].lower() + spec[1:]
    return spec.rstrip(".") if random.random() < 0.5 else spec
