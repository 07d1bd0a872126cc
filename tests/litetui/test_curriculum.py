import re
from collections import defaultdict
from itertools import islice
from random import Random

import pytest

import languages
from languages.record import Conditions
from litetui.candles.markets import conditions_for
from litetui.curriculum.families import load_families
from litetui.curriculum.tasks import draw, draw_from, style_examples, task_families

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
            assert not language.check(example.program), example
        task = drawn[0].task("t")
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
