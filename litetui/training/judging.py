"""Scores samples against their tasks, and admits some to training."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import languages
from languages.record import Conditions, Rung
from litetui.training.curriculum import Task

# So that an easy task cannot crowd out the others.
_MOST_PER_TASK = 2


@dataclass(frozen=True)
class Judged:
    task: Task
    source: str
    rung: Rung
    reason: str = ""

    def record(self) -> dict[str, object]:
        return {
            "language": self.task.language,
            "spec": self.task.spec,
            "source": self.source,
            "class": self.rung,
            "reason": self.reason,
        }


def judge(task: Task, source: str | None, conditions: Conditions) -> Judged:
    """`ok` means that it behaves as the task's reference does. None is a sample cut short."""
    if source is None or not source.strip():
        return Judged(task, source or "", "compile", "the sample is empty or unfinished")
    outcome = languages.find(task.language).examine(source, conditions)
    if outcome.error:
        return Judged(task, source, outcome.rung, str(outcome.error))
    if outcome.gate or outcome.behaviour != task.behaviour:
        return Judged(task, source, "gate", outcome.gate or "it does not do what was asked")
    return Judged(task, source, "ok")


def admit(samples: Iterable[Judged]) -> list[Judged]:
    """The `ok` samples, without copies, and only a few for each task."""
    admitted: dict[tuple[str, tuple[str, ...]], Judged] = {}
    per_task: Counter[str] = Counter()
    for sample in samples:
        spec = sample.task.spec
        if sample.rung != "ok" or per_task[spec] == _MOST_PER_TASK:
            continue
        tokens = languages.find(sample.task.language).lexer.tokenize(sample.source)
        key = spec, tuple(token.text for token in tokens)
        if key not in admitted:
            admitted[key] = sample
            per_task[spec] += 1
    return [*admitted.values()]
