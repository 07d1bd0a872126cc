"""Short trials of ways to teach and to sample, on the validation set: `trials.py RUN [TRIAL...]`.

Each way of teaching goes on from the run's checkpoint, for the same few steps.
"""

import sys
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random

import languages
from languages.record import Conditions
from litetui.curriculum.nearest import nearest_examples
from litetui.curriculum.tasks import examples, task_families, tasks
from litetui.curriculum.validation import validation_tasks
from litetui.generation.prompt import VARIED_TEMPERATURE
from litetui.processes import keep_freed_memory, limit_spinning
from litetui.training.judging import task_exercise
from litetui.training.run_folder import RunFolder
from litetui.training.standing import validation_of

STEPS, BATCH, RATE = 16, 8, 2e-4


def fresh(count, seed):
    streams = [examples(task_families(name), Random(seed)) for name in languages.NAMES]
    return [*islice(map(next, cycle(streams)), count)]


def attempts(policy, exercises, k=1, temperature=VARIED_TEMPERATURE, word=lambda _, spec: spec):
    asked = [(each, word(each.language, each.spec)) for each in exercises]
    draws = [((e.language, spec), f"{e.id}/{n}") for e, spec in asked for n in range(k)]
    written = policy.sample(draws, temperature)
    return [exercises[n // k].attempt(*text) for n, text in enumerate(written)]


def validation(step):
    return [
        task_exercise(name, task, task.tier, Conditions(), is_guarded=False)
        for name in languages.NAMES
        for task in validation_tasks(name)[::step]
    ]


def with_nearest(language, spec, unlike=None):
    near = next(each for each in nearest_examples(language, spec, 2) if each.family != unlike)
    return f"Example: {near.spec} Program: {near.program} Task: {spec}"


def plain(_policy, drawn):
    return [((each.language, each.spec), each.program) for each in drawn]


def retrieved(_policy, drawn):
    """Half from another family, since a user's spec often has none of its own."""
    return [
        ((e.language, with_nearest(e.language, e.spec, e.family if n % 2 else None)), e.program)
        for n, e in enumerate(drawn)
    ]


def planned(_policy, drawn):
    """The plan is the family's name, which says what kind of program will follow."""
    return [
        ((e.language, e.spec), f"// {e.family.replace('/', ': ').replace('-', ' ')}\n{e.program}")
        for e in drawn
    ]


def relabelled(policy, drawn):
    """Wrong programs that ran, as answers to a request for what they gave, among usual examples."""
    practice = [task_exercise(e.language, t, "", Conditions()) for e, t in tasks(fresh(90, 1), "")]
    lessons = []
    for each in attempts(policy, practice):
        if each.rung == "gate" and not languages.find(each.language).needs_market:
            gave = languages.find(each.language).run(each.source, Conditions()).text[:200]
            lessons.append(((each.language, f"A program that gives: {gave}"), each.source))
    lessons += plain(policy, drawn)[len(lessons) :]
    return Random(0).sample(lessons, len(lessons))


def teach(lessons_of, policy):
    lessons = lessons_of(policy, fresh(STEPS * BATCH, 2))
    for step in range(STEPS):
        scale = min((step + 1) / 4, (STEPS - step) / (STEPS - 3))
        policy.learn(lessons[step * BATCH :][:BATCH], RATE * scale)
    wording = {"word": with_nearest} if lessons_of is retrieved else {}
    return validation_of(attempts(policy, validation(2), **wording), 1, is_open_ended=False)


def sample_at(temperature, policy):
    within_reach = [each for each in validation(3) if each.topic in ("easy", "medium")]
    return validation_of(attempts(policy, within_reach, 8, temperature), 8, is_open_ended=False)


TRIALS = {each.__name__: partial(teach, each) for each in (plain, retrieved, planned, relabelled)}
TRIALS |= {str(each): partial(sample_at, each) for each in (0.4, 0.7)}


def main(folder, *names):
    limit_spinning()
    keep_freed_memory()
    from litetui.policy.policy import Policy

    run = RunFolder.open(Path(folder))
    policy = Policy(run.settings.base)
    for name in names or TRIALS:
        policy.load(run.selected_checkpoint())
        scored = TRIALS[name](policy)
        print(f"{name:<12}pass@1 {scored.pass_at_1}, pass@k {scored.pass_at_k}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
