import sys

import pytest

from kit import Capability
from languages.prooflite import FunctionHost, check, run

MIN = "(0 - 9223372036854775807 - 1)"


def fault(source, **options):
    error = run(source, **options).error
    return error.code, error.span and source[slice(*error.span)]


@pytest.mark.parametrize(
    ("source", "fuel"),
    [
        ("", 0),
        ("print 1;", 2),
        ("print (((1)));", 2),
        ("let x = 1 + -2; x = x;", 7),
        ("print false && 1 / 0 == 0;", 3),
        ("print true && !true;", 5),
        ("if false {} else if false {} else { print 1; }", 5),
        ("repeat 0 { print 1; }", 2),
        ("repeat 3 { print 1; }", 11),
    ],
)
def test_the_cost_model_is_exact(source, fuel):
    result = run(source, fuel=fuel)
    assert (result.error, result.fuel_used) == (None, fuel)
    if fuel:
        assert fault(source, fuel=fuel - 1)[0] == "E0206"


def test_running_dry_names_the_node_that_could_not_pay():
    source = "print 1 + 2;"
    assert [fault(source, fuel=n)[1] for n in range(4)] == [source, "1 + 2", "1", "2"]


@pytest.mark.parametrize(
    ("source", "code", "place"),
    [
        ("x = 1;", "E0201", "x"),
        ("x = 1 / 0;", "E0203", "1 / 0"),
        ("if true { let x = 1; } print x;", "E0201", "x"),
        ("print 1 + true;", "E0202", "true"),
        ("print 1 == true;", "E0202", "1 == true"),
        (f"print {MIN} % -1;", "E0204", f"{MIN} % -1"),
        (f"print -{MIN};", "E0204", f"-{MIN}"),
        ("repeat 1 - 2 {}", "E0205", "1 - 2"),
        ("print f(1 / 0);", "E0207", "f"),
    ],
)
def test_faults(source, code, place):
    assert fault(source) == (code, place)


def test_division_truncates_toward_zero():
    assert run("print -7 / 2; print -7 % 2; print 7 % -2;").output == "-3\n-1\n1\n"


def test_a_variable_may_change_type():
    source = "let x = 1; repeat 2 { print x; x = x == 1; }"
    assert (run(source).output, fault(source)) == ("1\ntrue\n", ("E0202", "x == 1"))


def test_output_before_a_fault_is_kept():
    result = run("repeat 2000 { print 7; } print 1 / 0;")
    assert (result.output, result.error.code) == ("7\n" * 2000, "E0203")


def test_output_is_cut_at_the_byte_and_the_run_goes_on():
    result = run("print 123; print 456; print 7;", output_bytes=6)
    assert (result.output, result.clipped, result.fuel_used) == ("123\n45", True, 6)
    assert not run("print 123;", output_bytes=4).clipped


def test_check_finds_mistakes_that_running_would_skip():
    source = "if false { print nope + 1; print 1 + true; }"
    assert run(source).error is None
    assert [finding.code for finding in check(source)] == ["E0201", "E0202"]


PICK = Capability("util", "pick", ["bool", "i64"], "i64", cost=10)


def test_a_host_call_is_checked_then_paid_for_then_made():
    calls = []
    host = FunctionHost({PICK: lambda *arguments: calls.append(arguments) or 5})
    assert fault("print pick(1, 2);", host=host) == ("E0208", "1")
    assert fault("print pick(true);", host=host) == ("E0208", "pick(true)")
    assert fault("print pick(true, 2);", host=host, fuel=13) == ("E0206", "pick(true, 2)")
    assert calls == []
    result = run("print pick(true, 2);", host=host, fuel=14)
    assert (result.output, result.fuel_used, calls) == ("5\n", 14, [(True, 2)])
    assert calls[0][0] is True


@pytest.mark.parametrize(
    "function",
    [
        lambda *_: 1 / 0,
        lambda *_: sys.exit(3),
        lambda *_: True,
        lambda *_: 1.0,
        lambda *_: None,
        lambda *_: 2**63,
    ],
)
def test_a_misbehaving_host_is_a_fault(function):
    result = run("print 1; print pick(true, 2);", host=FunctionHost({PICK: function}))
    assert (result.output, result.error.code) == ("1\n", "E0209")


def test_the_table_is_read_once():
    class Shifty:
        reads = 0

        def capabilities(self):
            self.reads += 1
            return [Capability("m", "f", [], "i64", cost=100 if self.reads == 1 else 0)]

        def call(self, capability, arguments):
            return 1

    host = Shifty()
    # The change of type makes the program lower twice.
    assert run("let x = true; x = f() + f();", host=host).fuel_used == 206
    assert host.reads == 1


@pytest.mark.parametrize(
    "entry",
    [
        Capability("m", "f"),
        Capability("m", "print", [], "i64"),
        Capability("m", "f", ["f64"], "i64"),
        "not a capability",
    ],
)
def test_an_unusable_table_is_refused_before_lexing(entry):
    assert fault("#", host=FunctionHost({entry: print})) == ("E0210", None)


def test_a_cost_above_64_bits_is_simply_unaffordable():
    host = FunctionHost({Capability("m", "f", [], "i64", cost=2**70): lambda: 1})
    assert fault("print f();", host=host, fuel=2**63 - 1) == ("E0206", "f()")
