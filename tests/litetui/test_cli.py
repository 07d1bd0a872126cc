import csv
import json
import signal
import subprocess
from decimal import Decimal
from pathlib import Path

import pytest

import languages
from litetui.places import examples
from litetui.processes import module_command


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


@pytest.mark.parametrize(
    "example", [path for name in languages.NAMES for path in examples(name)], ids=lambda p: p.name
)
def test_every_example_checks_and_runs(cli, example):
    assert cli("check", example).status == 0
    ran = cli("run", example)
    assert ran.status == 0
    assert ran.out.strip()


def test_a_fault_keeps_the_output_and_points_at_its_cause(cli):
    path = saved("a.prooflite", "print 1;\nprint 2 / 0;\n")
    ran = cli("run", path)
    assert (ran.status, ran.out) == (1, "1\n")
    assert "a.prooflite:2:7\n2 | print 2 / 0;\n  |       ^^^^^" in ran.err
    record = json.loads(cli("run", path, "--json").out)
    assert (record["output"], record["error"]["span"]) == ("1\n", [15, 20])


def test_a_file_saved_on_windows_runs(cli):
    assert cli("run", saved("A.PROOFLITE", "\ufeff// é\r\nprint 1;\r\n")).out == "1\n"


def test_standard_input(cli):
    assert cli("run", "-", stdin="print 6 * 7;").out == "42\n"
    assert cli("run", "-", "--fuel", 1, stdin="print 6;").status == 1
    assert cli("run", "-", "--lang", "applite", stdin='label "\x1b[2J";').out == "␛[2J\n"


def test_check_lists_every_file(cli):
    files = saved("a.prooflite", "print x; print y;"), saved("b.applite", "label 1 + true;")
    ran = cli("check", *files, "--json")
    findings = json.loads(ran.out)
    assert ran.status == 1
    assert [each["code"] for each in findings] == ["E0201", "E0201", "E0303"]
    assert findings[2].keys() >= {"file", "severity", "code", "message", "span", "help"}


def test_the_sample_is_always_called_synthetic(cli):
    text, as_json = (
        cli("backtest", "-", *flags, stdin="signal long;") for flags in ([], ["--json"])
    )
    assert "synthetic" in text.out
    assert "not cleared: 1 trade(s)" in text.out
    record = json.loads(as_json.out)
    assert (record["synthetic"], record["gate_cleared"]) == (True, False)


@pytest.mark.parametrize("name", languages.NAMES)
def test_a_card_names_every_keyword(cli, name):
    card = cli("card", name).out
    assert all(word in card for word in languages.find(name).lexer.keywords - {"true", "false"})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "missing.prooflite"], "No such file"),
        (["run", "folder.prooflite"], "directory"),
        (["run", "utf16.prooflite"], "not UTF-8"),
        (["run", "huge.prooflite"], "limit of 1 MiB"),
        (["check", "notes.txt"], "cannot tell the language"),
        (["backtest", "ok.prooflite"], "not a strategy"),
        (["run", "ok.prooflite", "--candles", "x.csv"], "are for strategies"),
        (["backtest", "-", "--candles", "missing.csv"], "missing.csv"),
        (["sample", "prooflite", "--model", "nowhere"], "is no run, checkpoint"),
        (["watch", "."], "not a training run"),
        (["train"], "name a language"),
        (["train", "prooflite", "--out", "."], "already holds something else"),
        ([], "needs a terminal"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, arguments, cause):
    Path("folder.prooflite").mkdir()
    saved("utf16.prooflite", "print 1;".encode("utf-16"))
    saved("huge.prooflite", " " * (2**20 + 1))
    saved("ok.prooflite", "print 1;")
    saved("notes.txt", "")
    ran = cli(*arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


@pytest.mark.parametrize(
    "line",
    ["{", "[]", "[" * 100_000, "{}", '{"source": "", "fuel": -1}', '{"source": "", "events": [3]}'],
    ids=lambda line: line[:30],
)
def test_a_bad_case_is_named_by_its_line(cli, line):
    ran = cli("run", "--batch", "applite", "-", stdin=f'{{"source": ""}}\r\n\r\n{line}\r\n')
    assert (ran.status, ran.out) == (2, "")
    assert "line 3" in ran.err


@pytest.mark.parametrize("name", ["prooflite", "stratlite"])
def test_ctrl_c_stops_a_huge_run(name, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    sources = ["repeat 1 {}", f"repeat {2**62} {{}}"]
    cases = saved("cases.jsonl", "\n".join(json.dumps({"source": source}) for source in sources))
    command = module_command("litetui", "run", "--batch", name, cases, "--fuel", str(2**63 - 1))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
        assert b"Traceback" not in process.stderr.read()


def test_a_backtest_has_a_chart_and_a_trade_list_that_adds_up(cli):
    source = "lookback 60; if sma(12) > sma(60) { signal long; } else { signal short; }"
    text = cli("backtest", "-", "--trades", "trades.csv", stdin=source).out
    assert all(words in text for words in ("Sharpe", "buy and hold", "┴held out", "5 bp"))
    assert max(map(len, text.splitlines())) <= 80
    report = json.loads(cli("backtest", "-", "--json", "--capital", "1000", stdin=source).out)
    trades = [*csv.DictReader(Path("trades.csv").read_text().splitlines())]
    assert len(trades) == report["trades"]
    assert sum(Decimal(each["profit"]) for each in trades) * 100 == report["net_pnl_ticks"]
    assert report["total_return"] == report["net_pnl_ticks"] / 100_000
    fixed = json.loads(cli("backtest", "-", "--json", "--fee-ticks", 3, stdin=source).out)
    assert fixed["fees_ticks"] == 6 * fixed["trades"]
