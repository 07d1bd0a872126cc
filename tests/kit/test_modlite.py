import pytest
import wasmtime
from hypothesis import given
from hypothesis import strategies as st

from kit import Capability, CapabilityTable
from kit.modlite import Module, ModuleError, Type
from kit.modlite.encoding import signed, unsigned

I32, I64 = Type.I32, Type.I64


def exports(module, *functions):
    store = wasmtime.Store()
    loaded = wasmtime.Module(store.engine, module.encode())
    pairs = zip(loaded.imports, functions, strict=True)
    given = [wasmtime.Func(store, wanted.type, function) for wanted, function in pairs]
    return store, wasmtime.Instance(store, loaded, given).exports(store)


def test_leb128_is_minimal_at_each_boundary():
    assert [unsigned(n).hex() for n in (0, 127, 128, 624485)] == ["00", "7f", "8001", "e58e26"]
    wanted = ["3f", "c000", "40", "bf7f", "c0bb78"]
    assert [signed(n).hex() for n in (63, 64, -64, -65, -123456)] == wanted


@given(st.integers(-(2**63), 2**63 - 1))
def test_a_runtime_reads_back_any_constant(value):
    module = Module()
    module.function([], [I64]).write(f"i64.const {value}")
    module.export("f", "function", 0)
    store, found = exports(module)
    assert found["f"](store) == value


def test_types_are_interned_and_locals_run_length_encoded():
    module = Module()
    module.import_function("m", "f", [I32])
    module.function([I32], own=[I64] * 300 + [I32])
    module.function([I32])
    text = (
        '(import "m" "f" (func (param i32))) (func (param i32) (local {} i32)) (func (param i32))'
    )
    assert module.encode() == wasmtime.wat2wasm(f"(module {text.format('i64 ' * 300)})")


def test_a_table_drives_the_imports_beside_memory_and_data():
    module, twice = Module(), Capability("math", "twice", ["i64"], "i64")
    indices = module.import_table(CapabilityTable([Capability("a", "idle"), twice]), {"i64": I64})
    module.export("memory", "memory", module.memory(1))
    module.data(8, (21).to_bytes(8, "little"))
    body = module.function([], [I64])
    body.write(f"i32.const 8 i64.load call {indices['twice']}")
    module.export("f", "function", body.index)
    store, found = exports(module, lambda: None, lambda n: 2 * n)
    assert found["f"](store) == 42


@pytest.mark.parametrize(
    "mistake",
    [
        lambda m: (m.function(), m.import_function("a", "b")),
        lambda m: (m.import_function("a", "b"), m.import_function("a", "b")),
        lambda m: m.import_table(CapabilityTable([Capability("a", "b", ["text"])]), {}),
        lambda m: m.export("f", "function", 0),
        lambda m: (m.memory(1), m.export("m", "memory", 0), m.export("m", "memory", 0)),
        lambda m: (m.memory(1), m.memory(1)),
        lambda m: (m.memory(1), m.data(65535, b"ab")),
        lambda m: m.global_variable(I32, 2**31),
        lambda m: m.function(own=[I32] * 50_001),
        *(
            lambda m, text=text: m.function([I32]).write(text)
            for text in (
                *("local.get 1", "br 1", "call 1", "global.get 0", "i32.load", "i32.const"),
                *("block", "end", "block else end", "i32.const 2147483648", "f32.add", "br -1"),
            )
        ),
    ],
)
def test_a_faulty_module_is_an_error(mistake):
    module = Module()
    with pytest.raises(ModuleError):
        mistake(module)
        module.encode()
