from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.evmlite import OPCODES, Assembly, AssemblyError, Limits, Log, deployment, execute

EDGES = [
    0,
    1,
    2,
    7,
    30,
    31,
    32,
    128,
    255,
    256,
    257,
    2**63,
    2**255 - 1,
    2**255,
    2**256 - 2,
    2**256 - 1,
]


def assembled(text):
    assembly = Assembly()
    assembly.write(text)
    return assembly.finish()


def test_pushes_are_minimal_and_labels_are_push2():
    assert assembled("0 1 255 256 -1").hex() == "5f600160ff610100" + "7f" + "ff" * 32
    assert assembled("top: @end JUMP @top end:").hex() == "5b610008566100005b"


@pytest.mark.parametrize(
    "text", ["@nowhere", "a: a:", "ADDD", "PUSH1", str(2**256), "POP " * 65536 + "far: @far"]
)
def test_a_faulty_build_is_an_error_even_if_that_is_ignored(text):
    assembly = Assembly()
    with pytest.raises(AssemblyError):
        assembly.write(text)
        assembly.finish()
    with pytest.raises(AssemblyError):
        assembly.finish()


def test_deployment_gives_the_runtime_up_to_the_limit_of_a_chain():
    assert execute(deployment(b"\0" * 24_576)).data == b"\0" * 24_576
    assert execute(deployment(b"\0"), value=1).status == "reverted"
    with pytest.raises(AssemblyError, match="24,576"):
        deployment(b"\0" * 24_577)


@pytest.mark.parametrize("name", [name for name, each in OPCODES.items() if each.compute])
def test_arithmetic_agrees_with_revm(name, revm):
    random = Random(name)
    for _ in range(3):
        text = ""
        for place in range(150):
            operands = (random.choice([*EDGES, random.getrandbits(256)]) for _ in range(3))
            text += f" {' '.join(map(str, operands))} {name} {32 * place} MSTORE"
        code = assembled(f"{text} MSIZE 0 RETURN")
        assert ("returned", execute(code).data) == revm(deployment(code))


def test_memory_the_stack_and_storage_agree_with_revm(revm):
    names = [n for n in OPCODES if not n.startswith(("PUSH", "JUMP", "CALLER", "RE", "ST", "INV"))]
    for seed in range(200):
        random = Random(seed)
        steps = [f"{random.randrange(90)} " * 6 + random.choice(names) for _ in range(20)]
        dump = "MSIZE MSTORE " * 40
        code = assembled(f"{'1 2 3 ' * 9} {' '.join(steps)} {dump} MSIZE 0 RETURN")
        calldata = random.randbytes(70)
        assert ("returned", execute(code, calldata).data) == revm(deployment(code), calldata)


def test_a_jumpdest_byte_inside_a_push_is_no_destination():
    assert execute(assembled("4 JUMP 0x5b")).reason == "a jump lands on no JUMPDEST"
    assert execute(assembled("5 JUMP 0x5b JUMPDEST")).status == "returned"
    assert execute(assembled("0 99 JUMPI")).status == "returned"


def test_storage_and_logs_are_kept_only_if_it_returns():
    work = "1 SLOAD 2 SSTORE 0 1 SSTORE CALLER 0 MSTORE8 9 1 0 LOG1"
    done = execute(assembled(work), storage={1: 5}, caller=7)
    assert (done.storage, done.logs) == ({2: 5}, [Log((9,), b"\7")])
    for ending in ("1 0 REVERT", "INVALID"):
        undone = execute(assembled(f"{work} {ending}"), storage={1: 5})
        assert (undone.storage, undone.logs) == ({1: 5}, [])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a: @a JUMP", "steps"),
        ("a: 1 @a JUMP", "deeper than 1,024"),
        ("-1 MLOAD", "memory"),
        ("-1 0 0 CODECOPY", "memory"),
        ("1000000 0 LOG0", "steps"),
        ("1 ADD", "needs more"),
    ],
)
def test_each_cap_holds(text, reason):
    assert reason in execute(assembled(text), limits=Limits(steps=9999)).reason


@given(st.binary(max_size=99))
def test_no_bytes_raise(code):
    assert execute(assembled("3 -1 0 " * 9) + code, limits=Limits(steps=999)).steps <= 999
