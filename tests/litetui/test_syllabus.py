import json
from collections import Counter
from random import Random

from litetui.curriculum.families import Family
from litetui.training.syllabus import Bookmark, Material, Syllabus

OWN = [(("prooflite", f"own {n}"), "print 0;") for n in range(5)]


def family(name, weight=1):
    table = {"values": {"n": "1..999"}, "specs": [f"`{name}`"], "weight": weight}
    return Family("prooflite", name, table | {"program": "print $n;", "answer": "print(n)"}, {})


def teach(syllabus, steps, losses):
    for _ in range(steps):
        syllabus.note([losses.get(spec.lower(), 1.0) for (_, spec), _ in syllabus.next_batch()])
    return Counter(spec.lower() for (_, spec), _ in syllabus.bookmark.taught)


def test_families_get_their_weights_and_every_own_lesson_is_taught_once():
    syllabus = Syllabus(Material(OWN, [family("a"), family("b", 3)], 400), 4, Random(0))
    counts = teach(syllabus, syllabus.steps, {})
    assert [counts[spec] for (_, spec), _ in OWN] == [1] * 5
    assert counts["a"] + counts["b"] == 400
    assert 2.7 < counts["b"] / counts["a"] < 3.3


def test_what_goes_wrong_comes_back_sooner_and_nothing_is_dropped():
    families = [family(name) for name in ("hard", "easy", *"abcdef")]
    counts = teach(Syllabus(Material([], families, 400), 4, Random(0)), 100, {"hard": 3, "easy": 0})
    assert counts["hard"] > 2 * counts["a"] > 3 * counts["easy"] > 0


def test_a_bookmark_resumes_with_the_very_same_lessons():
    material = Material(OWN, [family(name) for name in "abc"], 43)
    whole, first, second = (Syllabus(material, 4, Random(0)) for _ in range(3))
    teach(whole, 12, {"a": 3})
    teach(first, 5, {"a": 3})
    second.bookmark = Bookmark(**json.loads(json.dumps(vars(first.bookmark))))
    teach(second, 7, {"a": 3})
    assert json.dumps(second.bookmark.taught) == json.dumps(whole.bookmark.taught)
