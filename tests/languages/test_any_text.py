"""Any text gives a result or a coded diagnostic."""

import json
import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import languages
from kit import SourceMap
from languages.backtestlite import Costs, Market
from languages.backtestlite.synthetic import synthetic_fields
from languages.record import Conditions
from languages.stratlite import Series
from litetui.places import examples

CONDITIONS = Conditions(market=Market("test", Series(synthetic_fields(150, 0)), Costs(1, 1)))
USES = {"prooflite": "print {};", "stratlite": "let x = {};", "applite": "label {};"}

pytestmark = pytest.mark.parametrize("name", languages.NAMES)


def examine(name, source):
    outcome = languages.find(name).examine(source, CONDITIONS)
    json.dumps(outcome.record)
    if error := outcome.error:
        assert re.fullmatch(r"E0\d{3}", error.code)
        assert error.span is None or 0 <= error.span[0] <= error.span[1] <= len(source)
        assert error.code in SourceMap(source).render(error)
    return outcome


@given(source=st.text(st.characters()) | st.text('"\\/*\n;(){}=!-01x_ \ud800'))
def test_arbitrary_text(name, source):
    examine(name, source)
    assert languages.find(name).new_repl().enter(source, source, CONDITIONS) is not None


def test_mutated_programs(name):
    random, rungs = Random(0), set()
    lexer = languages.find(name).lexer
    programs = [
        [source[slice(*token.span)] for token in lexer.tokenize(source)]
        for source in (path.read_text() for path in examples(name))
    ]
    vocabulary = [word for program in programs for word in program] + ["true", str(2**63 - 1)]
    for _ in range(1000):
        words = [*random.choice(programs)]
        at = random.randrange(len(words))
        words[at : at + random.randint(0, 1)] = random.sample(vocabulary, random.randint(0, 1))
        rungs.add(examine(name, " ".join(words)).rung)
    assert {"compile", "ok"} <= rungs


@pytest.mark.parametrize(
    ("expression", "code"),
    [
        ("1+" * 50_000 + "1", "E0102"),
        ("(" * 5000 + "1" + ")" * 5000, "E0102"),
        ("-" * 50_000 + "1", "E0102"),
        ("7" * 5000, "E0003"),
        ("1\0", "E0001"),
        ("/*" * 400_000, "E0002"),
        ("1" + " " * 2**20, "E0006"),
    ],
    ids=["terms", "parentheses", "signs", "digits", "nul", "comments", "size"],
)
def test_hostile_text(name, expression, code):
    assert examine(name, USES[name].format(expression)).error.code == code


@pytest.mark.parametrize(
    ("seed", "chains"), [("1", ["*1", "+0"]), ("true", ["==true", "&&true", "||false"])]
)
def test_the_deepest_tree_that_the_guard_allows(name, seed, chains):
    expression = seed
    for level in range(46, 0, -1):
        expression = f"({expression}{''.join(chain * (92 - 2 * level) for chain in chains)})"
    assert examine(name, USES[name].format(expression)).error is None


def test_a_very_long_else_if_chain(name):
    assert examine(name, "if false {}" + " else if false {}" * 10_000).error is None
