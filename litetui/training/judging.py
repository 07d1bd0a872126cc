"""Scores samples against their tasks, and admits some to training."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import languages
from languages.record import Conditions, Rung
from languages.rewards import Score, Task
from litetui.generation.prompt import render_prompt

# So that an easy task cannot crowd out the others.
_MOST_PER_TASK = 2


@dataclass(frozen=True)
class Exercise:
    language: str
    task: Task

    @property
    def prompt(self) -> str:
        return render_prompt(self.language, self.task.spec)


@dataclass(frozen=True)
class Judged:
    exercise: Exercise
    source: str
    rung: Rung
    reason: str = ""

    def record(self) -> dict[str, object]:
        return {
            "id": self.exercise.task.id,
            "language": self.exercise.language,
            "spec": self.exercise.task.spec,
            "source": self.source,
            "class": self.rung,
            "reason": self.reason,
        }


def judge(exercise: Exercise, source: str | None) -> Judged:
    """By the task's reward, less what should not be learned. None is a sample cut short."""
    language, conditions = languages.find(exercise.language), Conditions()
    if source is None:
        return Judged(exercise, "", "compile", "the sample is unfinished")
    score = language.rewards.grader(exercise.task, conditions)(source)
    if score.rung == "ok" and (errors := language.analyse(source, conditions).errors):
        score = Score.stopped(source, errors[0])
    elif score.figures.get("literal"):
        score = Score("gate", "it shows only literals")
    return Judged(exercise, source, score.rung, score.reason)


def admit(samples: Iterable[Judged]) -> list[Judged]:
    """The `ok` samples, one of each shape, and only a few for each task."""
    admitted: dict[tuple[str, str], Judged] = {}
    per_task: Counter[str] = Counter()
    for sample in samples:
        name = sample.exercise.task.id
        if sample.rung == "ok" and per_task[name] < _MOST_PER_TASK:
            key = name, languages.find(sample.exercise.language).keys(sample.source)[1]
            per_task[name] += admitted.setdefault(key, sample) is sample
    return [*admitted.values()]
