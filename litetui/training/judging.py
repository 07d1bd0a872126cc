"""The only judge of training: a reward, less the ways of earning it that teach nothing.

Source is judged as it was written, so a fenced or blank sample fails to compile.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import median

import languages
from languages.record import Conditions, Language
from languages.rewards import BadTask, CheatFinder, Grader, Score, Style, Task
from litetui.training.attempts import Attempt

# So that what is easy cannot crowd out the rest.
_MOST_PER_TASK = 2
_MOST_OVER_THE_MEDIAN_STYLE = 2


@dataclass(frozen=True)
class Exercise:
    id: str
    language: str
    topic: str
    spec: str
    grade: Grader

    def attempt(self, written: str, has_ended: bool = True) -> Attempt:
        language = languages.find(self.language)
        # As `generate` would show it.
        source = language.mend(written)
        score = self.grade(source) if has_ended else Score("compile", "it never ended")
        return Attempt(
            *(self.id, self.language, self.topic, self.spec, source),
            *(score.rung, score.reason, score.fuel, *language.keys(source)),
            padded=bool(score.figures.get("padded")),
        )


def task_exercise(
    name: str, task: Task, topic: str, conditions: Conditions, *, is_guarded: bool = True
) -> Exercise:
    """Without the guards, it is scored as `eval` would score it."""
    language = languages.find(name)

    @cache
    def prepared() -> Grader:
        try:
            grade = language.rewards.grader(task, conditions)
        except BadTask:
            # The user's candles lack the volumes, or the bars, that its reference needs.
            grade = language.rewards.grader(task, Conditions())
        if not is_guarded:
            return grade
        # Only a task that gets a right answer pays for the guard.
        finder = cache(lambda: language.rewards.cheat_finder(task))
        return _guarded(language, grade, lambda source: finder()(source), conditions)

    return Exercise(task.id, name, topic, task.spec, lambda source: prepared()(source))


def style_exercise(
    name: str, style: Style, number: int, conditions: Conditions, *, is_held_out: bool = False
) -> Exercise:
    language = languages.find(name)
    rewards = language.rewards

    def grade(source: str) -> Score:
        score = rewards.score_validity(source, conditions)
        if score.rung != "ok":
            return score
        if style.is_followed and not style.is_followed(source, score):
            return Score("gate", f"it ignores the request for the {style.name} style", score.fuel)
        return rewards.held_out(source, conditions) if is_held_out and rewards.held_out else score

    guarded = _guarded(language, grade, lambda _: None, conditions)
    return Exercise(f"{style.name}-{number}", name, f"{name}/{style.name}", style.spec, guarded)


def admit_by_task(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Marks the `ok` samples to learn from: one of each shape, and only a few, for each task."""
    return _marked(attempts, lambda each: (each.language, each.id), _MOST_PER_TASK, across=False)


def admit_by_style(attempts: Sequence[Attempt]) -> list[Attempt]:
    """No shape serves two styles, and no style gets far more than the others."""
    shapes = Counter(topic for topic, _ in {(a.topic, a.shape) for a in attempts if a.rung == "ok"})
    usual = median(shapes[topic] for topic in {each.topic for each in attempts})
    most = int(_MOST_OVER_THE_MEDIAN_STYLE * max(1, usual))
    return _marked(attempts, lambda each: each.topic, most, across=True)


def _marked(
    attempts: Sequence[Attempt], group_of: Callable[[Attempt], object], most: int, *, across: bool
) -> list[Attempt]:
    seen, taken, marked = set[object](), Counter[object](), []
    for attempt in attempts:
        group = group_of(attempt)
        clone = attempt.shape if across else (group, attempt.shape)
        is_admitted = attempt.rung == "ok" and clone not in seen and taken[group] < most
        if is_admitted:
            seen.add(clone)
            taken[group] += 1
        marked.append(replace(attempt, admitted=is_admitted))
    return marked


def _guarded(
    language: Language,
    grade: Grader,
    find_cheat: CheatFinder,
    conditions: Conditions,
) -> Grader:
    def guarded(source: str) -> Score:
        score = grade(source)
        if score.rung != "ok":
            return score
        if errors := language.analyse(source, conditions).errors:
            return Score.stopped(source, errors[0])
        reason = find_cheat(source)
        return Score("gate", reason, score.fuel) if reason else score

    return guarded
