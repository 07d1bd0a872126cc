"""A module's sections."""

from collections.abc import Mapping, Sequence
from typing import Literal

from kit.capabilities import CapabilityTable
from kit.modlite.code import Body, ModuleError, Type
from kit.modlite.encoding import signed, sized, unsigned, vector

PAGE_BYTES = 1 << 16
_MAX_PAGES = 1 << 16
_HEADER = b"\0asm\1\0\0\0"
_EXPORT_KINDS = {"function": 0, "memory": 2, "global": 3}
_FUNCTION_TYPE, _I32_CONST, _I64_CONST, _END = b"\x60", b"\x41", b"\x42", b"\x0b"


class Module:
    def __init__(self) -> None:
        self._types: dict[bytes, int] = {}
        self._imports: dict[bytes, int] = {}
        self._functions: list[tuple[int, Body]] = []
        self._pages: int | None = None
        self._globals: list[bytes] = []
        self._exports: dict[str, bytes] = {}
        self._data: list[bytes] = []
        self._custom: list[bytes] = []

    def import_function(
        self, module: str, name: str, params: Sequence[Type] = (), results: Sequence[Type] = ()
    ) -> int:
        if self._functions:
            raise ModuleError("an import after a function would change that function's index")
        if (names := sized(module.encode()) + sized(name.encode())) in self._imports:
            raise ModuleError(f"`{module}.{name}` is imported twice")
        self._imports[names] = self._type(params, results)
        return len(self._imports) - 1

    def import_table(self, table: CapabilityTable, types: Mapping[str, Type]) -> dict[str, int]:
        """Imports every capability, in order. Gives their indices by name."""
        indices = {}
        for each in table:
            results = [each.result] if each.result else []
            if unknown := {*each.params, *results} - types.keys():
                raise ModuleError(f"`{each.name}` uses `{min(unknown)}`, which has no wasm type")
            signature = [types[s] for s in each.params], [types[s] for s in results]
            indices[each.name] = self.import_function(each.module, each.name, *signature)
        return indices

    def function(
        self, params: Sequence[Type] = (), results: Sequence[Type] = (), own: Sequence[Type] = ()
    ) -> Body:
        """Its `own` locals are numbered after its parameters."""
        body = Body(self._count("function"), params, own)
        self._functions.append((self._type(params, results), body))
        return body

    def memory(self, pages: int) -> int:
        """It cannot grow."""
        if self._pages is not None or not 0 <= pages <= _MAX_PAGES:
            raise ModuleError(f"a module has one memory, of at most {_MAX_PAGES:,} pages")
        self._pages = pages
        return 0

    def global_variable(self, kind: Type, initial: int, *, is_mutable: bool = True) -> int:
        bits, constant = (32, _I32_CONST) if kind is Type.I32 else (64, _I64_CONST)
        if not -(1 << bits - 1) <= initial < 1 << bits - 1:
            raise ModuleError(f"{initial} does not fit in {bits} bits")
        self._globals.append(bytes([kind, is_mutable]) + constant + signed(initial) + _END)
        return len(self._globals) - 1

    def data(self, address: int, content: bytes) -> None:
        if not 0 <= address <= min((self._pages or 0) * PAGE_BYTES - len(content), 2**31 - 1):
            raise ModuleError("data must lie inside the memory")
        self._data.append(b"\0" + _I32_CONST + signed(address) + _END + sized(content))

    def export(self, name: str, kind: Literal["function", "memory", "global"], index: int) -> None:
        if name in self._exports:
            raise ModuleError(f"`{name}` is exported twice")
        self._require(kind, index)
        self._exports[name] = sized(name.encode()) + bytes([_EXPORT_KINDS[kind]]) + unsigned(index)

    def custom_section(self, name: str, content: bytes) -> None:
        self._custom.append(sized(name.encode()) + content)

    def encode(self) -> bytes:
        for _, body in self._functions:
            for kind, index in body.highest.items():
                if index >= 0:
                    self._require("function" if kind == "call" else kind, index)
        if self._data:
            self._require("memory", 0)
        sections = {
            1: [*self._types],
            2: [names + b"\0" + unsigned(kind) for names, kind in self._imports.items()],
            3: [unsigned(kind) for kind, _ in self._functions],
            5: [] if self._pages is None else [b"\1" + unsigned(self._pages) * 2],
            6: self._globals,
            7: [*self._exports.values()],
            10: [body.encode() for _, body in self._functions],
            11: self._data,
        }
        known = (bytes([number]) + sized(vector(each)) for number, each in sections.items() if each)
        return b"".join([_HEADER, *known, *(b"\0" + sized(each) for each in self._custom)])

    def _type(self, params: Sequence[Type], results: Sequence[Type]) -> int:
        encoded = _FUNCTION_TYPE + sized(bytes(params)) + sized(bytes(results))
        return self._types.setdefault(encoded, len(self._types))

    def _count(self, kind: str) -> int:
        if kind == "function":
            return len(self._imports) + len(self._functions)
        return len(self._globals) if kind == "global" else int(self._pages is not None)

    def _require(self, kind: str, index: int) -> None:
        if not 0 <= index < self._count(kind):
            raise ModuleError(f"there is no {kind} {index}")
