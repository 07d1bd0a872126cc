"""What every reward shares. Each is one ladder, and only the top rung differs between them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from kit import Diagnostic, SourceMap
from languages.record import RUNGS, Conditions, Rung

if TYPE_CHECKING:
    from languages.applite.script import Step


@dataclass(frozen=True)
class Score:
    rung: Rung
    # Why it is not `ok`.
    reason: str = ""
    fuel: int = 0
    # What else this reward measures.
    figures: Mapping[str, object] = field(default_factory=dict)

    @classmethod
    def stopped(cls, source: str, error: Diagnostic, doing: str = "") -> Self:
        place = f"line {SourceMap(source).locate(error.span[0])[0]}: " if error.span else ""
        return cls(error.stage, f"{doing}{place}{error.code}: {error.message}")

    @property
    def value(self) -> float:
        return RUNGS.index(self.rung) / (len(RUNGS) - 1)


@dataclass(frozen=True)
class Task:
    id: str
    spec: str
    ref: str
    tier: str | None = None
    script: Sequence["Step"] = ()


class BadTask(ValueError):
    """The task could not tell a right answer from a wrong one."""


@dataclass(frozen=True)
class Style:
    """An open-ended request, for the validity reward."""

    name: str
    spec: str
    # Whether a source that compiles does what the style names, given its validity score.
    is_followed: Callable[[str, Score], bool] | None = None


Grader = Callable[[str], Score]
CheatFinder = Callable[[str], str | None]


@dataclass(frozen=True)
class Rewards:
    """One language's rewards. Source is scored as given, and profit is never rewarded."""

    # Raises `BadTask` if the task's own reference fails.
    task_grader: Callable[[Task, Conditions], Grader]
    # Answers that do none of the work that a task asks for, and what to call them.
    hollow_answers: Callable[[Task], Iterable[str]]
    hollow_name: str
    # For training: says how a source that earned a task's reward got round the task, if it did.
    cheat_finder: Callable[[Task], CheatFinder] = lambda _task: lambda _source: None
    validity: Callable[[str, Conditions], Score] | None = None
    # Validity again, on data that the reward never sees.
    held_out: Callable[[str, Conditions], Score] | None = None
    styles: Sequence[Style] = ()
    # The reward's own figures, as they stand for a sample that was rejected.
    validity_zeros: Mapping[str, object] = field(default_factory=dict)

    def score_validity(self, source: str, conditions: Conditions) -> Score:
        if self.validity is None:
            raise ValueError("this language has only a task reward")
        return self.validity(source, conditions) if source.strip() else _BLANK

    def grader(self, task: Task, conditions: Conditions) -> Grader:
        if not task.ref.strip():
            raise BadTask("its `ref` is blank")
        grade = self.task_grader(task, conditions)
        return lambda source: grade(source) if source.strip() else _BLANK


def failing_reference(score: Score) -> BadTask:
    return BadTask(f"its own `ref` fails ({score.reason})")


_BLANK = Score("compile", "the source is blank")
