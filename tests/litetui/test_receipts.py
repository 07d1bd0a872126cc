import json
from copy import deepcopy
from pathlib import Path

import pytest

from litetui.candles.export import candles_csv
from litetui.candles.sample import synthetic_market
from litetui.places import DATA

EXAMPLES = DATA / "examples"
CROSSOVER = EXAMPLES / "crossover.stratlite"
MAKERS = {
    "output": ["run", EXAMPLES / "primes.prooflite"],
    "fault": ["run", EXAMPLES / "primes.prooflite", "--fuel", 99, "--host"],
    "backtest": ["backtest", CROSSOVER, "--fee-bps", 2.5, "--slippage-ticks", 3],
    "screen": ["run", EXAMPLES / "counter.applite"],
    "script": ["run", EXAMPLES / "counter.applite", "--script", "shows Count; hides Error"],
}


def made(cli, *arguments):
    cli(*arguments, "--receipt", "r.json")
    return json.loads(Path("r.json").read_text())


def rechecked(cli, receipt, *options):
    return cli("recheck", "-", *options, stdin=json.dumps(receipt))


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def forgeries(receipt, path):
    """With that part removed, and with each of several other values in its place."""
    for other in (..., None, True, 0, 7, 1.0, -1, "x", [], {"note": "audited"}):
        holder = forged = deepcopy(receipt)
        for key in path[:-1]:
            holder = holder[key]
        if other is ...:
            del holder[path[-1]]
        elif json.dumps(other) != json.dumps(holder[path[-1]]):
            holder[path[-1]] = other
        else:
            continue
        yield forged


@pytest.mark.parametrize("name", MAKERS)
def test_a_receipt_confirms_and_no_forged_result_does(cli, name):
    receipt = made(cli, *MAKERS[name])
    ran = cli("recheck", "r.json")
    assert (ran.status, "who wrote it" in ran.out) == (0, True)
    assert ("FAILS" in ran.out) == (name == "fault")
    for path in places(receipt["result"], ("result",)):
        assert {rechecked(cli, forged).status for forged in forgeries(receipt, path)} == {1}, path
    assert "verdict" in rechecked(cli, receipt | {"verdict": "it is profitable"}).out


@pytest.mark.parametrize("name", ["fault", "backtest", "script"])
def test_a_changed_input_confirms_only_if_the_result_follows_from_it(cli, name):
    receipt = made(cli, *MAKERS[name])
    for path in places(receipt):
        for forged in forgeries(receipt, path) if path and path[0] != "result" else ():
            ran = rechecked(cli, forged, "--json")
            assert ran.status or json.loads(ran.out)["receipt"] == forged
            assert ran.status or path[0] in ("host", "check", "costs"), path


def test_it_names_what_differs(cli):
    receipt = made(cli, *MAKERS["backtest"])
    trades = receipt["result"]["held_out"]["trades"]
    receipt["result"]["held_out"]["trades"] = 9999
    said = rechecked(cli, receipt).out
    assert f"result.held_out.trades: the receipt has 9999, and the recheck {trades}" in said


@pytest.mark.parametrize("options", [[], ["--price-decimals", 4]])
def test_it_confirms_on_another_layout_and_not_on_other_candles(cli, options):
    rows = [line.split(",") for line in "".join(candles_csv(synthetic_market(900, 1))).split()]
    Path("mine.csv").write_text("\n".join(map(",".join, rows)))
    theirs = [["Volume", "Close", "Low", "High", "Open", "Date"]]
    theirs += [[f"{v}.0", *(f"{p}000" for p in prices[::-1]), t] for t, *prices, v in rows[:0:-1]]
    text = "\r\n".join(map(";".join, theirs)).replace(".", ",")
    Path("theirs.csv").write_text(f"Exported prices\r\n{text}", "utf-8-sig")
    receipt = made(cli, "backtest", CROSSOVER, "--candles", "mine.csv", *options)
    assert "mine" not in json.dumps(receipt)
    assert rechecked(cli, receipt, "--candles", "theirs.csv").status == 0
    assert "--candles" in rechecked(cli, receipt).err
    rows[400][-1] += "0"
    Path("mine.csv").write_text("\n".join(map(",".join, rows)))
    ran = rechecked(cli, receipt, "--candles", "mine.csv")
    assert (ran.status, "candles.sha256" in ran.out) == (1, True)


def test_generate_gives_a_receipt_with_its_check(cli, endpoint):
    url, _ = endpoint(lambda body: "print 12 + 7;")
    asking = ["generate", "prooflite", "add 12 and 7", "--model", url, "-n", 1, "--expect"]
    assert cli(*asking, 20, "--receipt", "r.json").status == 1
    assert not Path("r.json").exists()
    receipt = made(cli, *asking, 19)
    assert "check met: it prints 19" in rechecked(cli, receipt).out
    assert "check_met" in rechecked(cli, receipt | {"check": {"expect": "20"}}).out


def test_a_generated_strategy_has_the_gate_on_the_users_candles_as_its_check(cli, endpoint):
    url, _ = endpoint(lambda body: CROSSOVER.read_text())
    candles = ["--candles", DATA / "candles" / "synthetic-1h.csv"]
    receipt = made(cli, "generate", "stratlite", "cross", "--model", url, "-n", 1, *candles)
    assert receipt["check"] == {"gate": True}
    assert rechecked(cli, receipt, *candles).status == rechecked(cli, receipt).status == 0


@pytest.mark.parametrize("name", ["output", "backtest", "screen"])
def test_its_limits_cannot_make_a_recheck_hang(cli, name):
    receipt = made(cli, *MAKERS[name])
    receipt["source"], receipt["limits"]["fuel"] = f"repeat {2**62} {{}}", 2**63 - 1
    if name == "screen":
        receipt["source"] = 'state n = 0; button "a" { ' + receipt["source"] + " }"
        receipt["check"] = {"script": [{"click": "a"}, {"assert_shows": "b"}]}
    ran = rechecked(cli, receipt, "--timeout", 1)
    assert (ran.status, "takes over 1 s" in ran.err) == (2, True)


@pytest.mark.parametrize(
    "text",
    ["", "[]", "[" * 99_999, '{"litetui_receipt": 2}', '{"litetui_receipt": 1, "a": 1, "a": 2}'],
    ids=lambda text: text[:24],
)
def test_what_is_no_receipt_is_named(cli, text):
    ran = cli("recheck", "-", stdin=text)
    assert (ran.status, ran.err.count("\n")) == (2, 1)


def test_a_receipt_of_format_1_confirms_as_windows_saves_it(cli):
    receipt = {
        "litetui_receipt": 1,
        "work": "run",
        "language": "prooflite",
        "source": "print 6 * 7;",
        "limits": {"fuel": 100000, "output_bytes": 65536},
        "host": None,
        "check": None,
        "result": {"output": "42\n", "clipped": False, "fuel_used": 4},
    }
    Path("r.json").write_text(json.dumps(receipt, indent=4), "utf-8-sig", newline="\r\n")
    assert cli("recheck", "r.json").status == 0


def test_no_output_overwrites_an_input(cli):
    Path("a.prooflite").write_text("print 1;")
    assert cli("run", "a.prooflite", "--receipt", "a.prooflite").status == 2
    assert cli("build", "a.prooflite", "--target", "evm", "-o", "./a.prooflite").status == 2
    assert Path("a.prooflite").read_text() == "print 1;"


def test_build_writes_a_file_or_a_diagnostic(cli, revm):
    assert cli("build", "-", "--target", "evm", "-o", "a.hex", stdin="print 9;").status == 0
    assert revm(bytes.fromhex(Path("a.hex").read_text()))[1][-33] == 9
    ran = cli("build", "-", "--target", "wasm", "-o", "a.wasm", stdin="let x = 1; x = true;")
    assert (ran.status, "E0401" in ran.err, Path("a.wasm").exists()) == (1, True, False)


async def test_the_palette_builds_and_saves_a_receipt(editing, cli):
    async with editing("a.prooflite", "print 6 * 7;") as user:
        for command, name in (("wasm", "a.wasm"), ("EVM", "a.hex"), ("receipt", "a.receipt.json")):
            await user.press("ctrl+p", *command)
            await user.sees("Save a receipt" if command == "receipt" else "Build a")
            await user.press("enter")
            await user.sees("as which file?")
            await user.press("enter")
            await user.until(Path(name).exists)
        await user.press("ctrl+l")
        assert "Build" not in str([c.title for c in user.app.get_system_commands(user.app.screen)])
    assert Path("a.wasm").read_bytes().startswith(b"\0asm")
    assert cli("recheck", "a.receipt.json").status == 0
