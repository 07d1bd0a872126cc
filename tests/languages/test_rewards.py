import pytest

import languages
from languages.applite.script import Step, read_script, short_form
from languages.prooflite.rewards import prints_only_literals
from languages.record import Conditions
from languages.rewards import BadTask, Score, Task
from languages.stratlite.styles import STYLES

BAND = "if rsi(14) < 3000 { signal long; } else if rsi(14) > 7000 { signal flat; }"
CROSSING = """lookback 20; var was = %s;
let above = close(0) > sma(20);
if above && !was { signal long; } else if was && !above { signal flat; }
was = above;"""
STOP = "if position() == 0 { signal long; } else if %s { signal flat; }"


def grade(name, ref, source, script=""):
    task = Task("t", "", ref, script=read_script(script) if script else ())
    return languages.find(name).rewards.grader(task, Conditions())(source)


@pytest.mark.parametrize(
    ("ref", "source", "rung"),
    [
        (f"lookback 14; {BAND}", f"lookback 4096; {BAND}", "ok"),
        (f"lookback 900; {BAND}", f"lookback 14; {BAND}", "ok"),
        (CROSSING % "false", CROSSING % "true", "ok"),
        (
            STOP % "close(0) * 100 < entry_price() * 99 || close(0) * 100 > entry_price() * 101",
            STOP % "close(0) < entry_price() * 99 / 100 || close(0) > entry_price() * 101 / 100",
            "ok",
        ),
        (f"lookback 14; {BAND}", f"lookback 14; {BAND.replace('3000', '3100')}", "gate"),
        (STOP % "close(0) < open(0)", STOP % "close(0) <= open(0)", "gate"),
        (
            "lookback 1;" + STOP % "close(0) < open(0)",
            "lookback 1;" + STOP % "close(0) < close(1)",
            "gate",
        ),
        (
            f"lookback 14; {BAND}",
            "if position() == 1 { signal short; } else { signal long; }",
            "gate",
        ),
        ("var n = 0; n = n + 1; signal flat; if n < 9 { signal long; }", "signal flat;", "gate"),
        (f"lookback 14; {BAND}", "let x = close(3);", "run"),
    ],
)
def test_a_strategy_must_hold_the_references_positions(ref, source, rung):
    score = grade("stratlite", ref, source)
    assert (score.rung, bool(score.reason)) == (rung, rung != "ok")


@pytest.mark.parametrize(
    ("name", "ref"),
    [
        ("stratlite", "signal flat;"),
        ("stratlite", "x"),
        ("prooflite", "let a = 1;"),
        ("prooflite", "print 1 / 0;"),
    ],
)
def test_a_reference_that_shows_nothing_is_refused(name, ref):
    with pytest.raises(BadTask):
        grade(name, ref, ref)


def test_a_script_sees_only_what_is_visible_and_renders_after_its_last_step():
    ref = 'state n = 1; state s = ""; input s; label s + n; button "go" { n = n - 1; }'
    script = "type hi; exact hi1; click go"
    assert grade("applite", ref, ref, script).rung == "ok"
    hidden = ref.replace("button", "if n == 9 { button") + "}"
    assert "the visible buttons are none" in grade("applite", ref, hidden, script).reason
    assert grade("applite", ref, ref.replace("s + n", "s + 1 / n"), script).rung == "run"


def test_the_short_form_reads_what_it_writes():
    steps = [Step("type", ' a; "b"\n', 2), Step("click", "Add one"), Step("assert_hides", "#é")]
    assert read_script(short_form(steps)) == read_script(short_form(steps, "; ")) == steps
    assert read_script("# a note\r\nClick Add one\r\nshows a: 1")[0] == steps[1]
    with pytest.raises(BadTask, match="step 2, `tap x`"):
        read_script("shows 1; tap x")


@pytest.mark.parametrize(
    ("source", "is_literal"),
    [
        ("print -4; print true;", True),
        ("let a = 6 * 7; let b = 42; print b;", True),
        ("let a = 0; repeat 3 { a = a + 1; } print a;", False),
        ("if 7 % 2 == 1 { print true; } else { print false; }", False),
    ],
)
def test_printing_literals_is_told_from_computing(source, is_literal):
    assert prints_only_literals(source) == is_literal


def test_a_style_is_not_met_by_code_that_feeds_no_signal():
    follows = {style.name: style.is_followed for style in STYLES}
    used = "lookback 9; var on = false; let r = rsi(9); on = r < 3000; if on { signal long; }"
    decoy = used.replace("if on", "if close(0) > open(0)")
    for name in ("mean-reversion", "stateful"):
        assert [follows[name](source, Score("ok")) for source in (used, decoy)] == [True, False]
    rarely = [Score("ok", figures={"trades": n, "bars_evaluated": 400}) for n in (10, 11)]
    assert [follows["conservative"](used, score) for score in rarely] == [True, False]


def test_keys_see_through_disguises_and_no_further():
    keys = languages.find("prooflite").keys
    plain = keys("let a = 1; print a + 2;")
    assert keys(" let a = 1; /* x /* y */ */\n\tprint a + 2; // z") == plain
    renamed = keys("let total=9;print (total)+7;")
    assert (renamed[0] == plain[0], renamed[1] == plain[1]) == (False, True)
    others = ["let a = 1; print 2 + a;", "let a = 1; print a - 2;", "let a = 1; print b + 2;"]
    assert len({plain[1], *(keys(other)[1] for other in others)}) == 4
    app_keys = languages.find("applite").keys
    assert app_keys('label "http://a";')[0] != app_keys('label "http://b";')[0]
