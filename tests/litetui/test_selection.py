import json
from pathlib import Path

import numpy as np
import pytest

from languages.backtestlite import Costs, Market
from languages.record import Conditions
from languages.stratlite import Series
from litetui.scoring.pools import Entry
from litetui.selection import batches
from litetui.selection.arms import Selection

RULE = "lookback {n}; if close(0) {test} close({n}) {{ signal long; }} else {{ signal short; }}"
POOL = [
    Entry(f"{test}{n}", RULE.format(n=n, test=test)) for n in (1, 2, 3, 5, 8, 13) for test in "<>"
]


def select(closes, pool=POOL):
    opens = np.append(closes[0], closes[:-1])
    fields = [opens, np.maximum(opens, closes), np.minimum(opens, closes), closes, closes]
    selection = Selection(Conditions(market=Market("m", Series(fields), Costs())), 2, 0, 3)
    return selection.conclude(map(selection.try_out, pool))


def walk(seed, momentum=0.0, bars=750):
    steps = np.random.default_rng(seed).standard_t(5, bars)
    for bar in range(1, bars):
        steps[bar] += momentum * steps[bar - 1]
    return (10**6 + 1000 * steps.cumsum()).astype(np.int64)


def test_random_walks_raise_an_alarm_at_about_the_stated_rate():
    alarms = sum(not select(walk(seed))["reality_check"]["could_be_luck"] for seed in range(400))
    # 5% of 400 is 20, with a standard deviation of 4.4.
    assert 10 <= alarms <= 33


def test_a_planted_edge_is_found():
    results = [select(walk(seed, momentum=0.3)) for seed in range(20)]
    assert sum(not each["reality_check"]["could_be_luck"] for each in results) >= 18
    assert all(each["arms"]["V"]["id"].startswith(">") for each in results)


def test_more_candidates_make_the_same_winner_less_surprising():
    closes = walk(1)
    among_many = select(closes)
    winner = [each for each in POOL if each.id == among_many["arms"]["V"]["id"]]
    assert (
        select(closes, winner)["reality_check"]["p_value"] < among_many["reality_check"]["p_value"]
    )
    assert select(closes) == among_many


def test_no_choice_depends_on_later_bars():
    closes = walk(2)
    changed = np.append(closes[:500], walk(3)[500:])
    before, after = select(closes), select(changed)
    assert before["arms"]["V"]["train_pnl"] == after["arms"]["V"]["train_pnl"]
    assert before["arms"]["V"]["heldout_pnl"] != after["arms"]["V"]["heldout_pnl"]
    for key in ("id", "train_pnl"):
        assert [f[key] for f in before["walk_forward"]] == [f[key] for f in after["walk_forward"]]


def test_a_failure_scores_nothing_and_a_tie_goes_to_the_first(cli):
    twins = [Entry(name, POOL[0].source) for name in ("first", "second")]
    arms = select(walk(4), [Entry("broken", "signal up;"), *twins])["arms"]
    assert (arms["U1"]["score"], arms["V"]["id"]) == (0, "first")
    ran = cli("select", "-", stdin='{"id": "idle", "source": "signal flat;"}')
    assert (ran.status, "no candidate survives" in ran.out) == (1, True)
    ran = cli("select", "-", stdin="\n".join(json.dumps(each._asdict()) for each in POOL))
    assert (ran.status, "buy and hold" in ran.out, "walk forward" in ran.out) == (0, True, True)


@pytest.fixture
def anthropic(serve, monkeypatch):
    """A mock of the Message Batches API, whose results come in reverse, with some failures."""
    service = {"created": [], "polls": 0, "status": 200}

    def result(number, request):
        if number in (2, 3):
            return {"type": ("errored", "expired")[number - 2]}
        text = f"Here:\n```stratlite\n{POOL[number].source}\n```"
        return {"type": "succeeded", "message": {"content": [{"type": "text", "text": text}]}}

    def answer(method, path, body):
        if path == "/elsewhere/results":
            requests = [*enumerate(service["created"][0])][::-1]
            records = [
                {"custom_id": r["custom_id"], "result": result(n, r), "new": 1} for n, r in requests
            ]
            service["sent"] = "".join(json.dumps(each) + "\n" for each in records).encode()
            return 200, service["sent"]
        if method == "POST":
            service["created"].append(body["requests"])
        service["polls"] += method == "GET"
        is_ended = service["polls"] > 2
        return service["status"], {
            "id": "msgbatch_1",
            "processing_status": "ended" if is_ended else "in_progress",
            "request_counts": {"processing": 8},
            "results_url": f"{url}/elsewhere/results" if is_ended else None,
        }

    monkeypatch.setenv("ANTHROPIC_BASE_URL", url := serve(answer))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "secret-key")
    monkeypatch.setattr(batches, "sleep", lambda _: None)
    return service


SUBMIT = "batch", "submit", "stratlite", "--model", "m", "-k", 1, "--out", "b"


def test_a_batch_becomes_a_pool_in_the_order_that_it_was_asked(cli, anthropic):
    assert cli(*SUBMIT).out == "msgbatch_1\n"
    assert "lookback" in anthropic["created"][0][0]["params"]["system"]
    assert (cli(*SUBMIT).status, len(anthropic["created"])) == (2, 1)
    ran = cli("batch", "collect", "b")
    assert "1 errored, 1 expired" in ran.err
    assert Path("b/replies.jsonl").read_bytes() == anthropic["sent"]
    pool = [json.loads(line)["source"] for line in Path(ran.out.strip()).read_text().splitlines()]
    assert pool == [POOL[number].source for number in (0, 1, 4, 5, 6, 7)]
    polls = anthropic["polls"]
    assert (cli("batch", "collect", "b").status, anthropic["polls"]) == (0, polls)
    assert cli("select", "b/pool.jsonl").status == 0
    assert not any("secret-key" in path.read_text() for path in Path("b").iterdir())


def test_a_submission_that_may_have_gone_through_is_never_repeated(cli, anthropic):
    anthropic["status"] = 401
    assert (cli(*SUBMIT).status, [*Path("b").iterdir()]) == (2, [])
    anthropic["status"] = 500
    assert [cli(*SUBMIT).status, cli(*SUBMIT).status, len(anthropic["created"])] == [2, 2, 2]
    assert "--id" in cli("batch", "collect", "b").err
    anthropic["status"] = 200
    assert cli("batch", "collect", "b", "--id", "msgbatch_1").status == 0
