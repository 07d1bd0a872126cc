"""Each way of earning a reward without earning it, and the guard that stops it."""

from dataclasses import replace
from random import Random

import pytest

import languages
from languages.applite.rewards import hollow_app
from languages.applite.script import read_script
from languages.rewards import Task
from litetui.training.courses import TaskCourse
from litetui.training.events import Round, RunState
from litetui.training.inputs import Inputs
from litetui.training.judging import admit_by_style, admit_by_task, style_exercise, task_exercise
from litetui.training.settings import Settings
from litetui.training.standing import validation_of, warnings_for

CONDITIONS = Inputs().conditions
SUM = "let s = 0; let i = 1; repeat 100 { s = s + i; i = i + 1; } print s;"
COUNTER = 'state n = 0; button "Add" { if n < 9 { n = n + 1; } } label "Count: " + n;'
CROSS = "lookback 30; if sma({}) {} sma(30) {{ signal long; }} else {{ signal short; }}"


def task(language="prooflite", ref=SUM, script=(), name="t"):
    return task_exercise(language, Task(name, "Sum 1 to 100", ref, script=script), name, CONDITIONS)


def style(name, language="stratlite"):
    (found,) = (each for each in languages.find(language).rewards.styles if each.name == name)
    return style_exercise(language, found, 0, CONDITIONS)


def admitted(attempts, admit=admit_by_task):
    return [each.source for each in admit(attempts) if each.admitted]


@pytest.mark.parametrize("source", ["", " \n", "// nothing", f"```\n{SUM}\n```"])
def test_empty_and_fenced_samples_are_not_admitted(source):
    for exercise in (task(), style("sequence", "prooflite"), style("trend-following")):
        assert admitted([exercise.attempt(source)]) == []


def test_a_right_program_that_never_ended_is_not_admitted():
    assert admitted([task().attempt(SUM, has_ended=False), task().attempt(SUM)]) == [SUM]


def test_farming_the_gate_rung_teaches_nothing():
    attempts = [task().attempt(f"print {n} + 1;") for n in range(9)]
    attempts += [style("trend-following").attempt("signal flat;"), task().attempt(SUM + "print 0;")]
    assert {each.rung for each in attempts} == {"gate"}
    assert admitted(attempts) == admitted(attempts, admit_by_style) == []


def test_a_mistake_in_a_branch_that_never_runs_is_not_learned():
    assert task().attempt(SUM + "if false { print typo; }").rung == "run"


def test_clones_count_once_and_one_task_cannot_starve_another():
    others = ["print 100 * 101 / 2;", "print 50 * 101;"]
    sources = [SUM, SUM.replace("s ", "t ").replace("s;", "t;") + "// again", *others]
    attempts = [task(name=name).attempt(source) for name in "ab" for source in sources]
    assert {each.rung for each in attempts} == {"ok"}
    assert admitted(attempts) == [SUM, others[0]] * 2


def test_collapse_onto_one_style_is_capped():
    right = style("trend-following").attempt(CROSS.format(10, ">"))
    easy = [replace(right, topic="easy", shape=str(n), source="easy") for n in range(50)]
    hard = [replace(right, topic=t, shape=t + n, source=t) for t in "ab" for n in "12"]
    one_for_all = [replace(easy[0], topic=topic, source="again") for topic in "ab"]
    assert admitted(easy + hard + one_for_all, admit_by_style) == [*["easy"] * 6, *"aabb"]


@pytest.mark.parametrize(
    "source",
    ["print 5050;", "let s = 5050; print s;", "print 5_050 + 0;", "repeat 1 { print 5050; }"],
)
def test_printing_the_literal_answer_is_not_admitted(source):
    assert task().attempt(source).rung == "gate"


def test_a_task_that_asks_for_a_literal_may_have_one():
    assert task(ref="print 5050;").attempt("print 5050;").rung == "ok"


def test_hollow_apps_fail_against_the_reference_though_they_pass_the_script():
    script = read_script("click Add; shows Count: 1; click Add; shows Count: 2")
    exercise, applite = task("applite", COUNTER, script), languages.find("applite")
    by_script = applite.rewards.grader(Task("t", "", COUNTER, script=script), CONDITIONS)
    for source in (hollow_app(script), COUNTER.replace("< 9", "< 2"), COUNTER.replace("9", "99")):
        assert (by_script(source).rung, exercise.attempt(source).rung) == ("ok", "gate")
    reordered = 'state c = 0; label "Count: " + c; button "Add" { if c <= 8 { c = c + 1; } }'
    assert exercise.attempt(reordered).rung == "ok"


def test_strategies_that_ignore_the_request_are_not_admitted():
    flipper = "if position() == 1 { signal short; } else { signal long; }"
    assert languages.find("stratlite").rewards.score_validity(flipper, CONDITIONS).rung == "ok"
    assert "ignores the request" in style("trend-following").attempt(flipper).reason
    assert task("stratlite", CROSS.format(10, ">")).attempt(CROSS.format(11, ">")).rung == "gate"


def test_candles_without_volumes_do_not_stop_a_task_that_reads_them():
    source = "lookback 1; if volume(0) > volume(1) { signal long; } else { signal flat; }"
    market = replace(CONDITIONS.market, volume_decimals=None, synthetic=False)
    exercise = task_exercise(
        "stratlite", Task("t", "", source), "t", Inputs(market=market).conditions
    )
    assert exercise.attempt(source).rung == "ok"


def test_profit_is_never_rewarded():
    sources, rewards = (
        [CROSS.format(10, sign) for sign in "<>"],
        languages.find("stratlite").rewards,
    )
    assert len({rewards.score_validity(s, CONDITIONS).figures["train_pnl"] for s in sources}) == 2
    for ordered in (sources, sources[::-1]):
        assert (
            admitted([*map(style("trend-following").attempt, ordered)], admit_by_style) == ordered
        )


def test_samples_go_to_what_is_not_yet_mastered():
    course = TaskCourse(
        Settings(("prooflite",), families="digits/*", tasks_per_round=150), Inputs()
    )
    topics = sorted({each.topic for each in course.practice(1, Random(0), [], 1.0)})
    past = [replace(task().attempt(SUM), topic=topic) for topic in topics[::2]]

    def mastered(past):
        return sum(each.topic in topics[::2] for each in course.practice(2, Random(1), past, 1.0))

    assert 0 < mastered(past) < mastered([]) / 2


def test_a_weak_model_practises_on_shorter_tasks():
    course = TaskCourse(Settings(("prooflite",), families="digits/*", tasks_per_round=40), Inputs())
    weak, middling, strong = (
        sum(len(each.spec) for each in course.practice(1, Random(0), [], skill))
        for skill in (0.0, 0.2, 1.0)
    )
    assert weak < middling < strong


def test_what_is_validated_on_is_never_taught():
    own = [Task(str(n), f"Double {n}", f"print {n} * 2;") for n in range(20)]
    settings = Settings(("prooflite",), cold_start_examples=0)
    ours = TaskCourse(settings, Inputs()).validation()[0].spec
    course = TaskCourse(settings, Inputs({"prooflite": [*own, Task("x", ours, SUM)]}))
    taught = {spec for (_, spec), _ in course.cold_start(Random(0)).lessons}
    taught |= {each.spec for each in course.practice(1, Random(0), [], 1.0)}
    validated = {each.spec for each in course.validation()}
    assert (ours in taught, "Double 4" in validated, taught & validated) == (True, True, set())


def test_padding_and_narrowing_are_warned_of_and_a_narrow_round_is_not_selected():
    def played(number, attempts, earlier):
        scored = validation_of(attempts, 2, is_open_ended=True)
        return Round(number, {}, 0, [], None, scored, warnings_for(scored, earlier), 0)

    right, padded = task().attempt(SUM), task().attempt(SUM + "print 0;")
    varied = [replace(right, shape=str(n), rung="ok" if n < 7 else "run") for n in range(10)]
    first = played(0, varied, [])
    second = played(1, [right] * 9 + [padded], [first])
    assert [each.partition(":")[0] for each in second.warnings] == ["padding", "narrowing"]
    assert second.validation.pass_at_1.rate > first.validation.pass_at_1.rate
    assert RunState(rounds=[first, second]).selected is first
