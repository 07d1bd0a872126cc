import json
import re
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random

import pytest

import languages
from languages.record import Conditions
from litetui.candles.markets import conditions_for
from litetui.curriculum.families import load_families
from litetui.curriculum.notation import Unmet
from litetui.curriculum.tasks import draw, draw_from, style_examples, task_families, tasks
from litetui.curriculum.validation import validation_tasks

FEWEST_SHAPES = {"prooflite": 300, "stratlite": 100, "applite": 150}
TOPICS = defaultdict(list)
for name in languages.NAMES:
    for family in load_families(name):
        TOPICS[f"{name}/{family.name.partition('/')[0]}"].append(family)


@pytest.mark.parametrize("topic", TOPICS)
def test_every_family_gives_tasks_that_can_judge(topic):
    for family in TOPICS[topic]:
        random, language = Random(family.name), languages.find(family.language)
        drawn = [*filter(None, (draw(family, random) for _ in range(12)))]
        assert len(drawn) >= 3, f"{family.name} seldom gives a task"
        for example in drawn:
            assert not re.search(r"[{}|~]|<<|>>|\[\[|namespace\(", example.spec), example
            assert not language.analyse(example.program, Conditions()).errors, example
        _, task = next(tasks(drawn, "t"))
        grade = language.rewards.grader(task, Conditions())
        assert grade(task.ref).rung == "ok"
        assert not grade(task.ref).figures.get("literal"), drawn[0]
        if family.language != "prooflite":
            hollow = [grade(each).rung for each in language.rewards.hollow_answers(task)]
            assert "ok" not in hollow, drawn[0]


@pytest.mark.parametrize("name", languages.NAMES)
def test_the_families_are_many_and_each_has_several_wordings(name):
    families, language = task_families(name), languages.find(name)
    assert len({family.name for family in families}) == len(families)
    assert [family.name for family in families if len(family.table["specs"]) < 3] == []
    # One draw each, so that a family counts once however many shapes its parts can give it.
    shapes = {language.keys(draw_from(family, Random(0)).program)[1] for family in families}
    assert len(shapes) >= FEWEST_SHAPES[name]


@pytest.mark.parametrize("name", ["prooflite", "stratlite"])
def test_every_style_has_varied_examples(name):
    language = languages.find(name)
    for style in language.rewards.styles:
        stream = style_examples(name, style, conditions_for([name]), Random(0))
        shapes = {language.keys(example.program)[1] for example in islice(stream, 32)}
        assert len(shapes) >= 12, style.name


KEPT_OUT = (
    "josephus|luhn|isbn|kaprekar|gray code|continued fraction|automorphic|padovan|perrin|"
    "persistence|bounc(es|ing) ball|zeckendorf|pivot point|retracement|nr[47]|aroon|heikin|"
    "on-balance|deuce|elevator|chess clock|parking meter|morse"
)


@pytest.mark.parametrize("name", languages.NAMES)
def test_no_validation_spec_or_kept_out_idea_occurs_in_training(name):
    def words(spec):
        return re.sub(r"[\s.?]+", "", re.sub(r"\d+", "#", spec.lower()))

    validation, random = validation_tasks(name), Random(0)
    assert (len(validation) >= 100, any(task.tier == "kept-out" for task in validation)) == (
        True,
        True,
    )
    specs = []
    for family in task_families(name) * 12:
        with suppress(Unmet):
            specs.append(family.draft(random).spec)
    # Without their numbers, so that no draw of other values could match either.
    repeated = {words(task.spec) for task in validation} & {*map(words, specs)}
    assert not repeated
    assert not re.findall(KEPT_OUT, " ".join(specs).lower())


@pytest.mark.parametrize("name", languages.NAMES)
def test_printed_tasks_follow_their_seed_and_can_be_scored(cli, name):
    first, again, other = (cli("tasks", name, "-n", 6, "--seed", seed).out for seed in (1, 1, 2))
    assert first == again != other
    Path("tasks").write_text(first)
    pool = first.replace('"ref":', '"source":')
    assert (
        json.loads(cli("eval", name, "-", "--tasks", "tasks", "--json", stdin=pool).out)["solved"]
        == 6
    )
