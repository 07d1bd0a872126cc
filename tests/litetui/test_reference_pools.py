import json

import pytest

JANUARY = "BTCUSDT-1h-2024-01.csv"


@pytest.fixture
def paper(cli, reference):
    def run(command, language, pool, *options):
        folder = reference / "paper"
        paths = [
            each if each[0] == "-" else folder / ("candles" if ".csv" in each else language) / each
            for each in (f"{pool}.jsonl", *options)
        ]
        ran = cli(command, *[language] * (command != "select"), *paths)
        assert ran.status == 0, ran.err
        records = [*map(json.loads, ran.out.splitlines())]
        return records if command == "reward" else records[0]

    return run


@pytest.mark.parametrize(
    ("language", "pool"), [("stratlite", "corpus"), ("stratlite", "c7"), ("prooflite", "cinit")]
)
def test_rewards_agree_on_every_field(paper, reference, language, pool):
    ours = paper("reward", language, pool, *["--candles", JANUARY] * (language == "stratlite"))
    lines = (reference / "paper" / language / f"{pool}.rewards.jsonl").read_text().splitlines()
    for mine, theirs in zip(ours, map(json.loads, lines), strict=True):
        assert {key: mine[key] for key in theirs} == theirs
        assert bool(mine["reason"]) == (mine["class"] != "ok")


def test_the_strategy_figures(paper):
    def figures(pool, candles=JANUARY):
        return paper("eval", "stratlite", pool, "--json", "--candles", candles)

    corpus = figures("corpus")
    market = [corpus[key] for key in ("bars", "train_bars", "fee_ticks", "slippage_ticks")]
    assert market == [744, 446, 2196, 439]
    assert corpus["ladder"] == {"compile": 0, "run": 0, "gate": 2, "ok": 132}
    assert [round(corpus[k], 3) for k in ("train_clear", "heldout_clear")] == [0.985, 0.970]
    assert ([*corpus["fuel"].values()], corpus["losing_survivors"]) == ([16, 55, 186], 114)
    assert figures("base")["compile_rate"] == 0
    tuned = [
        figures("c7", f) for f in (JANUARY, "BTCUSDT-1h-2024-06.csv", "ETHUSDT-1h-2024-06.csv")
    ]
    assert [round(each["heldout_clear"], 3) for each in tuned] == [0.957, 0.965, 0.961]
    assert [tuned[0][k] for k in ("compile_rate", "distinct_keys", "distinct_shapes")] == [
        1,
        210,
        100,
    ]


def test_the_best_strategy_is_shown_falling(paper):
    result = paper("select", "stratlite", "c7", "--json", "--candles", JANUARY)
    pick = result["arms"]["V"]
    assert (pick["train_pnl"], pick["heldout_pnl"]) == (556_087, 4_762)
    assert result["buy_and_hold"]["heldout_pnl"] == 155_799
    assert result["reality_check"]["could_be_luck"]


def test_the_prooflite_figures(paper):
    base, cold, tuned = (
        paper("eval", "prooflite", pool, "--json", "--corpus", "corpus.jsonl")
        for pool in ("base", "cinit", "c6")
    )
    ladders = [[*each["ladder"].values()] for each in (base, cold, tuned)]
    assert ladders == [[196, 6, 45, 9], [43, 16, 72, 125], [2, 1, 11, 242]]
    assert (cold["novel_ok"], tuned["distinct_keys"], tuned["distinct_ok_keys"]) == (124, 230, 216)
    tasks = paper("eval", "prooflite", "tasks_pool", "--json", "--tasks", "tasks.jsonl")
    assert [tasks[key] for key in ("tasks", "solved", "padded")] == [48, 47, 0]


def test_every_app_passes_its_script_and_many_scripts_are_hollow(cli, reference):
    tasks = reference / "paper" / "applite" / "tasks.jsonl"
    pool = tasks.read_text().replace('"ref":', '"source":')
    figures = json.loads(cli("eval", "applite", "-", "--tasks", tasks, "--json", stdin=pool).out)
    assert [figures[key] for key in ("tasks", "solved", "hollow_tasks")] == [40, 40, 28]
