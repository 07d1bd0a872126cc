"""Scores one sample, by its task if there are tasks, and otherwise by validity."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from languages.record import Conditions, Language
from languages.rewards import Grader, Style, Task
from litetui.errors import UserError
from litetui.generation.ranking import Standing, standing_of
from litetui.scoring.pools import Entry

# The paper's pools number their styles, in the order that ours have.
_NUMBERED_STYLE = re.compile(r"s?([0-7])(n\d+)?")
_GRADERS_KEPT = 256


class Scored(NamedTuple):
    record: dict[str, Any]
    # Where `generate` would rank it. Only for a task, and only if the scoring is thorough.
    standing: Standing | None = None


class Scorer:
    def __init__(
        self,
        language: Language,
        conditions: Conditions,
        tasks: Mapping[str, Task] | None,
        *,
        thorough: bool = False,
    ) -> None:
        """A thorough scorer also finds what only `eval` reports."""
        if tasks is None and language.rewards.validity is None:
            raise UserError(f"{language.name} is scored against tasks: give --tasks")
        self.language, self.conditions, self.tasks = language, conditions, tasks
        self._thorough = thorough
        self.grader = lru_cache(_GRADERS_KEPT)(self._new_grader)

    def __call__(self, entry: Entry) -> Scored:
        rewards, source = self.language.rewards, entry.source
        extras: dict[str, object] = {"style": entry.style} if entry.style else {}
        standing = None
        if self.tasks is not None:
            task = self.tasks[str(entry.id)]
            score = self.grader(task.id)(source)
            figures = score.figures
            if self._thorough:
                outcome = self.language.examine(source, self.conditions)
                standing = standing_of(self.language, task.spec, source, outcome, entry.logprob)
        else:
            score = rewards.score_validity(source, self.conditions)
            figures = {**rewards.validity_zeros, **score.figures}
            if (style := self._style_of(entry)) and style.is_followed:
                extras["on_style"] = score.rung != "compile" and style.is_followed(source, score)
            if self._thorough and rewards.held_out and score.rung != "compile":
                extras["heldout_class"] = rewards.held_out(source, self.conditions).rung
        novelty, shape = self.language.keys(source)
        record = {"id": entry.id, "value": round(score.value, 6), "class": score.rung}
        keys = {"nkey": novelty, "shape": shape, "reason": score.reason or None}
        return Scored({**record, "fuel": score.fuel, **figures, **keys, **extras}, standing)

    def _new_grader(self, task_id: str) -> Grader:
        assert self.tasks
        return self.language.rewards.grader(self.tasks[task_id], self.conditions)

    def _style_of(self, entry: Entry) -> Style | None:
        styles = self.language.rewards.styles
        if entry.style is None:
            return None
        if named := next((style for style in styles if style.name == entry.style), None):
            return named
        numbered = _NUMBERED_STYLE.fullmatch(entry.style) or re.fullmatch(
            r"s([0-7])n\d+", str(entry.id)
        )
        return styles[int(numbered[1])] if numbered else None
