from pathlib import Path

import pytest

import languages
from litetui.candles.markets import conditions_for
from litetui.generation.candidates import overall_verdict, rank, verify
from litetui.generation.sampler import Sample


def ranked(name, sources, expected=None):
    """Earlier sources are likelier."""
    language, conditions = languages.find(name), conditions_for([name])
    samples = [Sample(source, -place, True) for place, source in enumerate(sources)]
    return rank([verify(sample, language, conditions, expected) for sample in samples])


def test_agreement_outranks_likelihood_and_is_not_called_a_check():
    best, *_, worst = ranked("prooflite", ["print", "print 1;", "print 1 + 1;", "print 2;", ""])
    assert (best.source, best.status) == ("print 1 + 1;\n", "unchecked")
    assert best.verdict == "runs and halts; 2 of 5 agree; not checked against your intent"
    assert worst.rung == "compile"


def test_a_check_outranks_agreement():
    candidates = ranked("prooflite", ["print 2;", "print 2;", "print 1; print 2;"], expected="1 2")
    assert [each.status for each in candidates] == ["checked", "rejected", "rejected"]
    assert overall_verdict(ranked("prooflite", ["print 2;"], "3")).startswith("nothing passed")


def test_an_unfinished_sample_never_passes():
    prooflite = languages.find("prooflite")
    assert not verify(Sample("print 1;", 0, False), prooflite, conditions_for([]), None).passed


def test_strategies_are_not_ranked_by_profit():
    form = "lookback 120; if sma(24) > sma(120) {{ signal {}; }} else {{ signal flat; }}"
    best, other = ranked("stratlite", [form.format("short"), form.format("long")])
    assert best.outcome.record["net_pnl_ticks"] < other.outcome.record["net_pnl_ticks"]


def test_apps_are_compared_by_what_their_buttons_do():
    form = 'state {0} = 0; label {0}; button "+" {{ {0} = {1}; }}'
    sources = [
        form.format(*pair) for pair in (("n", "n"), ("n", "n + 1"), ("k", "1 + k"), ("n", "1 / n"))
    ]
    assert [each.agreeing for each in ranked("applite", sources)] == [2, 2, 1, 0]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("add", "not a whole GGUF"), (" ", "spec is empty"), ("x" * 5000, "too long")],
    ids=["model", "empty", "long"],
)
def test_an_unusable_model_or_spec_is_a_message(cli, spec, cause):
    Path("cut.gguf").write_bytes(b"GGUF\x03\0\0\0")
    ran = cli("generate", "prooflite", spec, "--model", "cut.gguf")
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
