import pytest

from kit import Capability, CapabilityTable, DiagnosticError, fnv1a64

ENTRIES = [
    Capability("dice", "roll", ["i64", "bool"], "i64", cost=3, doc="Rolls | again."),
    Capability("log", "flush"),
]


def test_the_hash_is_fnv_1a():
    assert (fnv1a64(b""), fnv1a64(b"a")) == (0xCBF29CE484222325, 0xAF63DC4C8601EC8C)


def test_one_declaration_gives_the_manifest_its_hash_and_the_docs():
    table = CapabilityTable(ENTRIES)
    manifest = "caplite-manifest/1\n0 dice.roll(i64,bool)->i64 cost=3\n1 log.flush()->() cost=0\n"
    assert table.manifest() == manifest
    assert table.manifest_hash() == fnv1a64(manifest.encode())
    assert table.manifest_hash() != CapabilityTable(ENTRIES[::-1]).manifest_hash()
    assert "| `dice.roll(i64,bool)->i64` | 3 | Rolls \\| again. |" in table.docs()


@pytest.mark.parametrize(
    "entry",
    [
        Capability("other", "roll"),
        Capability("m", "while"),
        Capability("m", "two words"),
        Capability("m\n0 forged", "f"),
        Capability("m", "f", ["i64)"]),
        Capability("m", "f", result=""),
        Capability("m", "f", cost=-1),
    ],
)
def test_an_unusable_table_is_refused(entry):
    with pytest.raises(DiagnosticError, match="E0210"):
        CapabilityTable([*ENTRIES, entry], keywords=["while"])
