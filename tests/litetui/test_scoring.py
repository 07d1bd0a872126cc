import json
import os
from functools import partial
from itertools import combinations
from pathlib import Path
from time import sleep

import pytest

from litetui import rewards
from litetui.parallel import ordered_map
from litetui.processes import usable_cores
from litetui.scoring.rates import pass_at, rate_of

COUNTER = 'state n = 0; label n; button "+" { n = n + 1; }'
SCRIPT = [{"assert_exact": "0"}, {"click": "+"}, {"assert_exact": "1"}]
CROSS = "lookback 30; if sma(5) > sma(30) { signal long; } else { signal flat; }"


def lines(name, *records):
    Path(name).write_text("".join(json.dumps(each) + "\n" for each in records))
    return name


@pytest.fixture
def evaluate(cli):
    def run(language, tasks, pool):
        arguments = "eval", language, lines("pool", *pool), "--tasks", lines("tasks", *tasks)
        assert "solved" in cli(*arguments).out
        return json.loads(cli(*arguments, "--json").out)

    return run


def test_pass_at_k_is_the_share_of_subsets_that_hold_a_right_sample():
    samples = [True, True, False, False, False, False]
    for k in range(1, 7):
        subsets = [any(subset) for subset in combinations(samples, k)]
        assert pass_at(k, [(6, 2)]).rate == pytest.approx(sum(subsets) / len(subsets))


def test_an_interval_is_wilsons():
    assert [round(each, 4) for each in rate_of(81, 263)] == [0.308, 0.2553, 0.3662]
    assert rate_of(10, 10).low < 0.75


def test_padding_literals_and_missing_answers_are_counted(evaluate):
    tasks = [{"id": name, "spec": "", "ref": "print 6 * 7;", "tier": "easy"} for name in "abc"]
    sources = {
        "a": ["print 42; print 1;", "print 421;"],
        "b": ["let x = 42; print x;", "print 40 + 2;"],
    }
    pool = [{"id": name, "source": each} for name in sources for each in sources[name]]
    figures = evaluate("prooflite", tasks, pool)
    keys = "solved", "padded", "literal_correct", "unanswered", "unsolved"
    assert [figures[key] for key in keys] == [1, 1, 1, 1, ["a", "c"]]
    assert figures["pass_at_1"] == figures["tiers"]["easy"]["pass_at_1"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("samples", "is_right"),
    [
        ([("print 6 + 7;", None), ("print 6 * 7;", None)], False),
        ([("print 6 + 7;", -9), ("print 6 * 7;", -1)], True),
        ([("print 6 + 7;", -1), ("print 6 * 7;", -9), ("print 7 * 6;", -9)], True),
        ([("print 6 * 70;", -1), ("print 6 * 70;", -1), ("print 7 * 6;", -9)], False),
        ([("print 6 * 60;", -1), ("print 60 * 6;", -1), ("print 21 * 2;", -9)], True),
    ],
)
def test_the_top_candidate_is_chosen_without_the_check(evaluate, samples, is_right):
    spec = "twice 21" if "21" in samples[-1][0] else "6 times 7"
    pool = [{"id": 1, "source": source, "logprob": logprob} for source, logprob in samples]
    figures = evaluate("prooflite", [{"id": 1, "spec": spec, "ref": "print 42;"}], pool)
    assert (figures["solved"], figures["top_solved"]) == (1, is_right)


def test_a_script_that_a_hollow_app_passes_is_counted(evaluate):
    scripts = {"weak": SCRIPT, "sound": [*SCRIPT, {"assert_hides": "0"}]}
    tasks = [{"id": name, "ref": COUNTER, "script": script} for name, script in scripts.items()]
    pool = [{"id": name, "source": 'label 0; label 1; button "+" {}'} for name in scripts]
    figures = evaluate("applite", tasks, pool)
    assert [figures[key] for key in ("hollow_tasks", "solved", "literal_correct")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ('"script": [{"click": "+"}]', "no assertion"),
        ('"script": [{"click": "+", "assert_shows": "1"}]', "two meanings"),
        ('"script": [{"assert_shows": "0", "assert_shows": "1"}]', "two meanings"),
        ('"script": [{"press": "+"}]', "step 1 must be one of"),
        ('"script": [{"assert_exact": "7"}]', "its own `ref` fails"),
        ('"tier": "easy"', "needs a `script`"),
        ('"script": ', "one JSON object"),
    ],
)
def test_a_task_that_cannot_judge_is_refused_with_its_line(cli, task, cause):
    Path("tasks").write_text(f'\n{{"id": "t", "ref": {json.dumps(COUNTER)}, {task}}}\n')
    ran = cli("reward", "applite", "-", "--tasks", "tasks")
    assert (ran.status, "tasks, line 2" in ran.err, cause in ran.err) == (2, True, True)


@pytest.mark.parametrize("line", ['{"id": "b"}', '{"id": "b", "source": 5}', "[]", "{", "\udcff"])
def test_a_broken_pool_gives_no_half_result(cli, line):
    content = '\ufeff{"id": "a", "source": "print 1;"}\r\n\r\n' + line
    Path("pool").write_bytes(content.encode(errors="surrogateescape"))
    ran = cli("reward", "prooflite", "pool")
    assert (ran.status, ran.out, "pool, line 3" in ran.err) == (2, "", True)


def test_a_pool_saved_as_an_array_is_named_as_one(cli):
    Path("pool").write_text(json.dumps([{"source": "print 1;"}], indent=2))
    ran = cli("reward", "prooflite", "pool")
    assert (ran.status, "starts an array" in ran.err) == (2, True)


def test_a_large_pool_keeps_its_order(cli):
    pool = [{"id": n, "source": f"repeat {n % 7} {{ print {n}; }}"} for n in range(3000)]
    records = map(json.loads, cli("reward", "prooflite", lines("pool", *pool)).out.splitlines())
    assert [(each["id"], each["lines"]) for each in records] == [(n, n % 7) for n in range(3000)]


@pytest.mark.skipif(usable_cores() < 2, reason="one core")
def test_slow_work_goes_to_other_processes():
    assert len({*ordered_map(lambda _: sleep(0.02) or os.getpid(), range(20))}) > 1


def test_the_rewards_take_what_a_grpo_trainer_passes():
    extras = {"prompts": ["p"] * 4, "completion_ids": [[1]] * 4, "trainer_state": None}
    texts = ["```\nprint 42;\n```", "print 1 / 0;", "print 41;", "print 6 * 7;"]
    ladder = pytest.approx([0, 1 / 3, 2 / 3, 1])
    assert rewards.prooflite_task(completions=texts, ref=["print 42;"] * 4, **extras) == ladder
    chats = [
        [{"role": "assistant", "content": text}]
        for text in ("", "let a = b;", "lookback 4;", CROSS)
    ]
    assert rewards.stratlite_task(completions=chats, ref=[CROSS] * 4, **extras) == ladder
    assert partial(rewards.stratlite_validity, candles=[])(completions=chats, **extras) == ladder
    assert rewards.prooflite_rich([], ["let i = 0; repeat 9 { print i; i = i + 1; }"]) == [1]
    padded = [{"click": None, "assert_exact": None} | step for step in SCRIPT]
    scripts = [padded, "click +; exact 1"]
    assert rewards.applite_task([], [COUNTER] * 2, ref=[COUNTER] * 2, script=scripts) == [1, 1]
