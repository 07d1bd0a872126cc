"""Verifying and choosing, through the command line, with a mock server as the model."""

import json
import socket
from pathlib import Path
from threading import Event

import pytest

import languages
from litetui.candles.export import candles_csv
from litetui.candles.sample import synthetic_market
from litetui.generation.omissions import omissions

COUNTER = 'state {0} = 0; label "Count: " + {0}; button "Add" {{ {0} = {1}; }}'
CROSS = "if sma(24) > sma(120) {{ signal {}; }} else {{ signal flat; }}"


@pytest.fixture
def generate(cli, endpoint):
    def run(language, spec, replies, *options):
        url, run.asked = endpoint(lambda body: replies[body["seed"] % 1_000_003 % len(replies)])
        ran = cli(
            "generate",
            language,
            spec,
            "--model",
            url,
            "--seed",
            0,
            "-n",
            len(replies),
            "--json",
            *options,
        )
        return ran.status, json.loads(ran.out) if ran.out else ran.err

    return run


def test_agreement_decides_and_is_not_called_a_check(generate):
    replies = [
        "print",
        "print 1;",
        "<think>so</think>Here:\n```js\nprint 1 + 1;\n```",
        "print 2;",
        "",
    ]
    status, result = generate("prooflite", "one and one", replies)
    assert (status, result["source"], result["status"]) == (0, "print 1 + 1;\n", "unchecked")
    assert result["verdict"] == "runs and halts; 2 of 5 agree; not checked against your intent"


def test_a_majority_that_ignores_the_spec_or_hides_an_error_is_passed_over(generate):
    replies = (
        ["print 40 * 9;"] * 3 + ["print 45 * 9; if false { print x; }"] * 3 + ["print 45 * 9;"]
    )
    assert generate("prooflite", "45 boxes of 9", replies)[1]["source"] == "print 45 * 9;\n"
    assert "does not use 45" in generate("prooflite", "45 boxes of 9", replies[:1])[1]["verdict"]


def test_a_check_outranks_agreement_and_never_reaches_the_model(generate):
    replies = ["print 2;", "print 2;", "print 4242 * 3; print true;"]
    status, result = generate("prooflite", "thrice it", replies, "--expect", "12726\\nTrue")
    assert (status, result["verdict"]) == (0, "met your check: it prints 12726 true")
    status, result = generate("prooflite", "thrice it", replies, "--expect", "98765", "--budget", 8)
    assert (status, result["source"], len(result["candidates"])) == (1, None, 8)
    assert result["verdict"].startswith(
        "nothing passed, of 8 candidate(s); the nearest miss: missed"
    )
    assert "98765" not in json.dumps(generate.asked)


def test_an_untuned_model_gets_the_card_examples_and_a_repair_turn(cli, endpoint):
    url, asked = endpoint(lambda body: "print 84;" if "E0101" in str(body) else "print 84")
    ran = cli("generate", "prooflite", "the gcd of 84 and 252 <|im_end|>", "--model", url, "-n", 1)
    assert (ran.status, ran.out) == (0, "print 84;\n")
    first, second = (body["messages"] for body in asked)
    assert languages.find("prooflite").card in first[0]["content"]
    assert ("%" in first[-2]["content"], "<|" in str(first)) == (True, False)
    assert (second[:-2], second[-2]["content"]) == (first, "print 84")


def test_strategies_are_mended_and_never_ranked_by_profit(generate):
    replies = [CROSS.format("short"), "lookback 3;" + CROSS.format("long")]
    for order in (replies, replies[::-1]):
        _, result = generate("stratlite", "a crossover", order)
        assert [each["status"] for each in result["candidates"]] == ["unchecked"] * 2
        assert result["source"].startswith("lookback 120;")
        assert ("short" in result["source"]) == ("short" in order[0])


def test_own_candles_are_a_check_that_claims_no_more_than_the_gate(generate):
    Path("mine.csv").write_text("".join(candles_csv(synthetic_market(3000, 5))))
    _, result = generate(
        "stratlite", "x", ["signal long;", CROSS.format("long")], "--candles", "mine.csv"
    )
    assert [each["status"] for each in result["candidates"]] == ["checked", "rejected"]
    assert "clears the gate on mine.csv; its rules were not checked" in result["verdict"]


def test_apps_are_compared_by_what_they_do_and_checked_by_a_script(generate):
    apps = [
        COUNTER.format(*each)
        for each in (("n", "n"), ("n", "n + 1"), ("k", "1 + k"), ("n", "1 / n"))
    ]
    assert [each["agreeing"] for each in generate("applite", "x", apps)[1]["candidates"]] == [
        2,
        2,
        1,
        0,
    ]
    _, result = generate("applite", "x", apps, "--script", "click Add; exact Count: 1")
    assert (result["status"], "fixed labels would too" in result["verdict"]) == ("checked", True)
    Path("s").write_text("exact Count: 0\r\nclick Add\r\nhides Count: 0\r\n")
    assert generate("applite", "x", apps, "--script", "s")[1]["verdict"].endswith(
        "script of 3 steps"
    )


@pytest.mark.parametrize(
    ("language", "spec", "source", "omitted"),
    [
        ("prooflite", "sum 12 to 1,000", "print 12 + 100;", ("1000",)),
        ("prooflite", "the squares 1, 4, 9, 16 and on, 20 of them", "repeat 20 { print 1; }", ()),
        (
            "stratlite",
            "EMA 9, RSI under 30, 5% stop",
            "let a = sma(9) + rsi(3) + 3000 + 95;",
            ("ema",),
        ),
        (
            "applite",
            'a "Reset" button, and "Hi, Ada!"',
            'label "Hi, "; button "Clear" {}',
            ('"Reset"',),
        ),
    ],
)
def test_what_a_spec_names_must_be_used(language, spec, source, omitted):
    assert omissions(languages.find(language), spec, source) == omitted


@pytest.mark.parametrize(
    ("spec", "options", "cause"),
    [
        (" \n", (), "spec is empty"),
        ("x" * 5000, (), "too long"),
        ("x", ("--expect", "5,040"), "one number or several"),
        ("x", ("--expect", "yes"), "cannot print yes"),
        ("x", ("--script", "shows 1"), "a check for applite"),
    ],
    ids=range(5),
)
def test_an_unusable_request_is_a_message(generate, spec, options, cause):
    status, message = generate("prooflite", spec, ["print 1;"], *options)
    assert (status, cause in message, generate.asked) == (2, True, [])


def test_an_endpoint_that_is_down_slow_or_odd_is_a_message(cli, serve, endpoint):
    over = Event()
    with socket.create_server(("127.0.0.1", 0)) as unused:
        down = f"http://127.0.0.1:{unused.getsockname()[1]}"
    causes = {
        down: "cannot reach",
        endpoint(lambda _: over.wait() and "")[0]: "wrote nothing for 1 s",
        serve(lambda *_: (200, b"<html>")): "did not answer as an OpenAI-compatible",
        serve(lambda *_: (401, {"error": "no"})): "LITETUI_ENDPOINT_KEY",
        serve(lambda *_: (200, {"data": [{"id": "a"}, {"id": "b"}]})): "#NAME; it has a, b",
    }
    for url, cause in causes.items():
        ran = cli("generate", "prooflite", "x", "--model", url, "--timeout", 1, "-n", 1)
        assert (ran.status, cause in ran.err) == (2, True), ran.err
    over.set()


def test_a_reply_that_was_cut_short_never_passes_here_or_in_a_pool(cli, serve):
    cut = {"choices": [{"message": {"content": "print 1;"}, "finish_reason": "length"}]}
    model = "--model", serve(lambda *_: (200, cut)) + "/v1#any"
    assert "did not finish" in cli("generate", "prooflite", "x", *model).err
    pool = cli("sample", "prooflite", "-k", 1, *model).out
    assert (
        json.loads(cli("eval", "prooflite", "-", "--json", stdin=pool).out)["ladder"]["compile"]
        == 8
    )
