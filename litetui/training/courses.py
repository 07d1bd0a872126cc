"""What a run is taught, practises and is validated on, under each kind of reward."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, islice
from random import Random
from typing import Protocol

import languages
from languages.record import Conditions
from languages.rewards import Style, Task
from litetui.curriculum.families import Family
from litetui.curriculum.tasks import Example, examples, style_examples, task_families, tasks
from litetui.curriculum.validation import validation_tasks
from litetui.generation.prompt import TEMPERATURE, VARIED_TEMPERATURE
from litetui.training.attempts import Attempt, Lesson
from litetui.training.inputs import Inputs
from litetui.training.judging import (
    Exercise,
    admit_by_style,
    admit_by_task,
    style_exercise,
    task_exercise,
)
from litetui.training.settings import Settings
from litetui.training.syllabus import Material

# How often the cold start goes over what the user brought.
_OWN_PASSES = 3
# One in this many of its examples answers an open-ended request for a style.
_EXAMPLES_PER_STYLED = 16
# Of this many own tasks or more, one in five is validated on and never taught.
_FEWEST_TO_SPLIT, _SPLIT = 20, 5
# Even what is mastered comes up now and then.
_MOST_SKIPPED = 0.9
# With less skill than this, each task is the shortest of a few.
_SKILL_FOR_ANY_TASK, _MOST_DRAWS = 0.4, 6


class Course(Protocol):
    # For practice, and then as `sample` has it.
    temperature: float
    validation_temperature: float

    def admit(self, attempts: Sequence[Attempt]) -> list[Attempt]: ...

    def cold_start(self, random: Random) -> Material: ...

    def practice(
        self, number: int, random: Random, past: Sequence[Attempt], skill: float
    ) -> list[Exercise]:
        """`skill` is the share of its latest validation samples that the model got right."""

    def validation(self) -> list[Exercise]: ...


def course_for(settings: Settings, inputs: Inputs) -> Course:
    return (TaskCourse if settings.reward == "task" else StyleCourse)(settings, inputs)


class TaskCourse:
    temperature, validation_temperature = VARIED_TEMPERATURE, TEMPERATURE
    admit = staticmethod(admit_by_task)

    def __init__(self, settings: Settings, inputs: Inputs) -> None:
        self._settings, self._inputs, self._conditions = settings, inputs, inputs.conditions
        self._families = [task_families(name, settings.families) for name in settings.languages]
        self._own = [(name, task) for name, own in inputs.tasks.items() for task in own]
        self._held_back: list[tuple[str, Task]] = []
        if len(self._own) >= _FEWEST_TO_SPLIT:
            self._held_back = self._own[_SPLIT - 1 :: _SPLIT]
            del self._own[_SPLIT - 1 :: _SPLIT]

    def cold_start(self, random: Random) -> Material:
        settings, count = self._settings, self._settings.cold_start_examples
        own = [((name, task.spec), task.ref.strip()) for name, task in self._own]
        # On the sample candles, since the user's may be too few for a style.
        styled = _styled(settings, Inputs().conditions, random) if settings.families == "*" else ()
        lessons = [*islice(styled, count // _EXAMPLES_PER_STYLED)]
        families = [*chain(*self._families), *_inherited_families(settings)]
        return Material(lessons + _repeated(own, self._inputs), families, count - len(lessons))

    def practice(
        self, number: int, random: Random, past: Sequence[Attempt], skill: float
    ) -> list[Exercise]:
        skipping, count = _chances_of_skipping(past), self._settings.tasks_per_round

        def is_due(topic: str) -> bool:
            return random.random() >= skipping[topic]

        own = [
            task_exercise(name, task, f"{name}/own/{task.id}", self._conditions)
            for name, task in random.sample(self._own, len(self._own))
        ]
        chosen = [*islice((each for each in own if is_due(each.topic)), (count + 1) // 2)]
        due = [
            _within_reach((e for e in examples(families, random) if is_due(_topic(e))), skill)
            for families in self._families
        ]
        drawn = tasks(map(next, cycle(due)), f"round-{number}-")
        return chosen + [
            task_exercise(example.language, task, _topic(example), self._conditions)
            for example, task in islice(drawn, count - len(chosen))
        ]

    def validation(self) -> list[Exercise]:
        taught = {task.spec for _, task in self._own}
        taught |= {spec for own in self._inputs.corpus.values() for (_, spec), _ in own}
        ours = [
            (name, task) for name in self._settings.languages for task in validation_tasks(name)
        ]
        untaught = [(name, task) for name, task in ours if task.spec not in taught]
        count = self._settings.validation_tasks
        chosen = Random(0).sample(untaught, min(len(untaught), count)) + self._held_back[:count]
        return [
            task_exercise(name, task, task.tier or "own", self._conditions, is_guarded=False)
            for name, task in chosen
        ]


class StyleCourse:
    temperature, validation_temperature = 1.0, VARIED_TEMPERATURE
    admit = staticmethod(admit_by_style)

    def __init__(self, settings: Settings, inputs: Inputs) -> None:
        self._settings, self._inputs, self._conditions = settings, inputs, inputs.conditions
        self._styles = _styles(settings)

    def cold_start(self, random: Random) -> Material:
        count, others = self._settings.cold_start_examples, _inherited_families(self._settings)
        reminders = count // 4 if others else 0
        styled = islice(_styled(self._settings, self._conditions, random), count - reminders)
        return Material([*styled, *_repeated([], self._inputs)], others, reminders)

    def practice(
        self, number: int, random: Random, past: Sequence[Attempt], skill: float
    ) -> list[Exercise]:
        return self._evenly(self._settings.tasks_per_round, is_held_out=False)

    def validation(self) -> list[Exercise]:
        return self._evenly(self._settings.validation_tasks, is_held_out=True)

    def _evenly(self, count: int, *, is_held_out: bool) -> list[Exercise]:
        return [
            style_exercise(name, style, number, self._conditions, is_held_out=is_held_out)
            for number, (name, style) in enumerate(islice(cycle(self._styles), count))
        ]


def _styles(settings: Settings) -> list[tuple[str, Style]]:
    return [(n, style) for n in settings.languages for style in languages.find(n).rewards.styles]


def _styled(settings: Settings, conditions: Conditions, random: Random) -> Iterator[Lesson]:
    streams = [style_examples(*each, conditions, random) for each in _styles(settings)]
    return (((each.language, each.spec), each.program) for each in map(next, cycle(streams)))


def _inherited_families(settings: Settings) -> list[Family]:
    """Of the other languages that the model knew, lest it forget them."""
    others = [name for name in settings.inherited if name not in settings.languages]
    return [family for name in others for family in task_families(name)]


def _repeated(own: list[Lesson], inputs: Inputs) -> list[Lesson]:
    """With the user's corpus."""
    return [*own, *chain(*inputs.corpus.values())] * _OWN_PASSES


def _within_reach(stream: Iterator[Example], skill: float) -> Iterator[Example]:
    """A weak model fails nearly every long task, and a failure teaches it nothing."""
    draws = round(min(_SKILL_FOR_ANY_TASK / skill, _MOST_DRAWS)) if skill else _MOST_DRAWS
    while drawn := [*islice(stream, max(1, draws))]:
        yield min(drawn, key=lambda each: len(each.spec) + len(each.program))


def _topic(example: Example) -> str:
    return f"{example.language}/{example.family}"


def _chances_of_skipping(past: Sequence[Attempt]) -> dict[str, float]:
    tried = Counter(each.topic for each in past)
    right = Counter(each.topic for each in past if each.rung == "ok")
    return defaultdict(float, {t: _MOST_SKIPPED * (right[t] / tried[t]) ** 2 for t in tried})
