"""For each parser of ours, what must hold of any bytes, and some inputs to start from."""

import json
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import languages
from kit import DiagnosticError, SourceMap
from kit.evmlite import Limits, execute
from kit.machine import show
from languages.applite.script import read_script, script_of, short_form
from languages.prooflite import run
from languages.prooflite.targets import build_evm, build_wasm, read_evm_result
from languages.record import Conditions
from languages.rewards import BadTask
from litetui.candles.export import candles_csv
from litetui.candles.markets import load_market
from litetui.candles.sample import sample_market, synthetic_market
from litetui.curriculum.tasks import examples, task_families
from litetui.errors import UserError
from litetui.generation.checks import check_for
from litetui.receipts.recheck import recheck
from litetui.receipts.writing import Work, receipt_text

MARKET, FUEL = synthetic_market(60, 1), 500
SCRIPT = 'type[1] "a\\n"; click Add; exact Count: 1 # why\nshows 1; hides 0'


def text_of(content):
    return content.decode(errors="surrogateescape")


def program(name, content):
    language, source = languages.find(name), text_of(content)
    conditions = Conditions(FUEL, market=MARKET, hosted=True, detailed=True)
    analysis, outcome = language.analyse(source, conditions), language.run(source, conditions)
    for finding in filter(None, (*analysis.findings, outcome.error)):
        SourceMap(source, "fuzz").render(finding)
    if outcome.rung == "compile":
        assert analysis.errors
        return
    formatted = language.format(source)
    assert language.format(formatted) == formatted
    assert language.keys(formatted)[1] == language.keys(source)[1]
    language.mend(source)
    if name == "applite":
        language.probe(source, conditions)


def built(content):
    import wasmtime

    source = text_of(content)
    with suppress(DiagnosticError):
        wasmtime.Module.validate(wasmtime.Engine(), build_wasm(source))
        ours, theirs = run(source, fuel=FUEL), execute(execute(build_evm(source, fuel=FUEL)).data)
        if ours.error:
            assert ours.error.code.encode() in theirs.data
        else:
            used, values = read_evm_result(theirs.data)
            assert (used, [*map(show, values)]) == (ours.fuel_used, ours.output.split())


def script(content):
    with suppress(BadTask):
        steps = read_script(text_of(content))
        assert script_of([step.record() for step in steps]) == steps
        assert read_script(short_form(steps)) == steps
        check_for(languages.find("applite"), Conditions(), None, steps)


def receipt(content):
    with suppress(UserError):
        found = recheck(text_of(content), seconds=1)
        assert found.differences or found.receipt == json.loads(text_of(content))


def candles(content):
    Path("candles").write_bytes(content)
    with suppress(UserError):
        market, _ = load_market(["candles"])
        assert len(market.series) and market.series.first_incoherent is None
        "".join(candles_csv(market))


def evm(content):
    assert execute(content, content, limits=Limits(2000, memory_bytes=1 << 16)).steps <= 2000


def sources(name):
    drawn = islice(examples(task_families(name), Random(0)), 40)
    return [each.program for each in drawn]


def receipts():
    checks = {"prooflite": ("1 2", None), "applite": (None, read_script(SCRIPT))}
    for name in languages.NAMES:
        language, conditions = languages.find(name), Conditions(market=sample_market())
        check = check_for(language, conditions, *checks.get(name, (None, None)))
        yield receipt_text(Work("run", language, min(sources(name), key=len), conditions, check))


def layouts():
    text = "".join(candles_csv(synthetic_market(4, 1)))
    head, *rows = (line.split(",") for line in text.split())
    german = text.replace(",", ";").replace(".", ",").replace("2030-01-01T", "01.02.2030 ")
    objects = [dict(zip(head, row, strict=True)) for row in rows]
    return (
        text,
        f"Title\r\n{german}",
        text.partition("\n")[2],
        json.dumps(objects),
        json.dumps(rows),
    )


SUBJECTS = {
    **{name: (partial(program, name), partial(sources, name)) for name in languages.NAMES},
    "built": (built, partial(sources, "prooflite")),
    "script": (script, lambda: [SCRIPT, json.dumps([s.record() for s in read_script(SCRIPT)])]),
    "receipt": (receipt, receipts),
    "candles": (candles, layouts),
    "evm": (evm, lambda: ["`\1`\2\1_R` _"]),
}
