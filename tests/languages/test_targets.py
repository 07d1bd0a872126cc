"""Built programs against the evaluator: on wasmtime, Node, our EVM and revm."""

import json
import shutil
import subprocess
from itertools import product
from pathlib import Path
from random import Random

import pytest
import wasmtime

from kit import Capability, DiagnosticError
from kit.evmlite import execute
from kit.hashing import hex64
from kit.machine import show
from languages.prooflite import FunctionHost, read_table, run
from languages.prooflite.hosts import NO_HOST
from languages.prooflite.targets import build_evm, build_wasm, read_evm_result

ENGINE = wasmtime.Engine()
LOWEST = "(-9223372036854775807 - 1)"
EDGES = ["0", "1", "-1", "2", "-7", "3037000500", "4294967296", "9223372036854775807", LOWEST]
OPERATORS = [*"+-*/%<>", "<=", ">=", "==", "!=", "&&", "||"]


def on_wasmtime(module, host=NO_HOST):
    store, linker, wasi = wasmtime.Store(ENGINE), wasmtime.Linker(ENGINE), wasmtime.WasiConfig()
    wasi.stdout_file, wasi.stderr_file = "out", "err"
    store.set_wasi(wasi)
    linker.define_wasi()
    loaded = wasmtime.Module(ENGINE, module)
    for wanted, capability in zip(loaded.imports[2:], host.capabilities(), strict=True):
        serve = lambda *given, capability=capability: int(host.call(capability, given))  # noqa: E731
        linker.define_func(capability.module, capability.name, wanted.type, serve)
    exports, status = linker.instantiate(store, loaded).exports(store), 0
    try:
        exports["_start"](store)
    except wasmtime.ExitTrap as exit:
        status = exit.code
    said, used = Path("err").read_text(), exports["fuel_used"](store)
    code = said.partition("error[")[2][:5] or None
    assert f"fuel used: {used}\n" in said
    assert status == bool(code)
    return Path("out").read_text(), "note: " in said, used, code


def evaluated(source, **options):
    ran = run(source, **options)
    return ran.output, ran.clipped, ran.fuel_used, ran.error and ran.error.code


@pytest.fixture
def all_agree(revm):
    def check(source, fuel=3000, **options):
        """Gives the fault, "refused", or None."""
        try:
            module = build_wasm(source, fuel=fuel, **options)
        except DiagnosticError as refusal:
            assert refusal.diagnostic.code == "E0401" or refusal.diagnostic == run(source).error
            return "refused"
        assert on_wasmtime(module) == evaluated(source, fuel=fuel, **options), source
        output, _, used, code = evaluated(source, fuel=fuel, output_bytes=1 << 30)
        creation = build_evm(source, fuel=fuel)
        ours = execute(execute(creation).data)
        assert (ours.status, ours.data) == revm(creation), source
        if code:
            head = bytes.fromhex("08c379a0") + (32).to_bytes(32) + (5).to_bytes(32)
            assert (ours.status, ours.data) == ("reverted", head + code.encode().ljust(32, b"\0"))
        else:
            fuel_used, values = read_evm_result(ours.data)
            assert ours.data[32:96] == (64).to_bytes(32) + len(values).to_bytes(32)
            assert (fuel_used, [*map(show, values)]) == (used, output.split()), source
        return code

    return check


def careless(random, depth=3):
    """An expression that heeds neither types nor limits."""
    if not depth or random.random() < 0.3:
        return random.choice([*EDGES, *"aabbtt", "true", "false"] * 4 + ["nobody", "f(a)"])
    left, right = careless(random, depth - 1), careless(random, depth - 1)
    operator = random.choice(OPERATORS)
    return random.choice(
        [f"{left} {operator} {right}", f"({left}) {operator} {right}"] * 3
        + [f"-{left}", f"!({left})"]
    )


def test_random_programs_agree_everywhere(all_agree, programs):
    endings = {
        all_agree(source + "print a; print b < c;", fuel=Random(source).choice([17, 40, 900, 900]))
        for source in programs("prooflite", 200)
    }
    assert endings >= {None, "E0203", "E0205", "E0206"}


def test_careless_programs_fault_alike(all_agree):
    endings = set()
    for seed in range(300):
        random = Random(seed)
        use = random.choice(
            ["print {};", "if {} {{ print 1; }}", "repeat {} {{}}", "a = {};", "z = {};"]
        )
        source = "let a = 3; let b = -2; let t = true; print t;" + use.format(careless(random))
        endings.add(all_agree(source, fuel=random.choice([11, 14, 99, 99, 99])))
    assert endings == {None, "refused", *(f"E020{n}" for n in range(1, 8))}


@pytest.mark.parametrize("operator", "+-*/%")
def test_arithmetic_agrees_at_its_edges(all_agree, operator):
    sums = [f"print {a} {operator} {b};" for a, b in product(EDGES, repeat=2)]
    assert all_agree("".join(each for each in sums if not run(each).error)) is None
    assert "E0204" in {all_agree(each) for each in sums if run(each).error}


def test_every_limit_of_fuel_and_output_agrees(all_agree):
    source = (
        "let a = 1; repeat 2 { if a > 1 && !false { print -a; } else { print true; } a = a + 9; }"
    )
    needed = run(source).fuel_used
    assert [all_agree(source, n) for n in range(needed + 1)] == ["E0206"] * needed + [None]
    assert {all_agree(source, output_bytes=n) for n in range(11)} == {None}


def test_the_conformance_cases_agree_and_nearly_all_compile(all_agree, reference):
    lines = (reference / "conformance" / "prooflite.jsonl").read_bytes().splitlines()
    compiled = []
    for case in map(json.loads, lines):
        limits = {"fuel": 100_000} | {k: case[k] for k in ("fuel", "output_bytes") if k in case}
        ending = all_agree(case["source"], **limits)
        compiled += [] if "error" in case["expect"] else [ending != "refused"]
    assert sum(compiled) >= 0.95 * len(compiled) > 300


def test_a_module_imports_its_hosts_table_pays_its_costs_and_carries_its_hash():
    pick = Capability("math", "pick", ["bool", "i64"], "i64", 7)
    odd = Capability("math", "odd", ["i64"], "bool", 2)
    host = FunctionHost({pick: lambda on, n: n if on else 0, odd: lambda n: bool(n % 2)})
    for source in ("print pick(odd(3), 8); print odd(4);", "print pick(1, 2);", "print odd();"):
        for fuel in range(24):
            module = build_wasm(source, host=host, fuel=fuel)
            assert on_wasmtime(module, host) == evaluated(source, host=host, fuel=fuel)
    assert hex64(read_table(host).manifest_hash()).encode() in module
    lying = FunctionHost({odd: lambda n: 2})
    assert on_wasmtime(build_wasm("print odd(1);", host=lying), lying)[3] == "E0209"
    with pytest.raises(DiagnosticError, match="E0403"):
        build_evm("print odd(1);", host=host)


@pytest.mark.parametrize(
    ("build", "source", "code"),
    [
        (build_wasm, "let x = 1; x = true;", "E0401"),
        (build_evm, "let x = 1; x = true;", "E0401"),
        (build_wasm, "let x=1;" * 50_001, "E0402"),
        (build_evm, "print 1 + 2;" * 999, "E0402"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_what_cannot_be_faithful_is_refused(build, source, code):
    with pytest.raises(DiagnosticError, match=code):
        build(source)


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
@pytest.mark.parametrize("source", ["repeat 30000 { print -1234; }", "print true; print 1 / 0;"])
def test_node_runs_a_module_with_the_manuals_script(source):
    page = (Path(__file__).parents[2] / "docs" / "rechecking.md").read_text()
    Path("run.mjs").write_text(page.partition("```js\n")[2].partition("```")[0])
    Path("it.wasm").write_bytes(build_wasm(source))
    ran = subprocess.run(["node", "run.mjs", "it.wasm"], capture_output=True, text=True)
    output, _, used, code = evaluated(source)
    assert (ran.stdout, ran.returncode) == (output, bool(code))
    assert f"fuel used: {used}\n" in ran.stderr
