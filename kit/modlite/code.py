"""A function's instructions, written as in the text format but with numbers for names."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby

from kit.modlite.encoding import signed, sized, unsigned, vector

# Every runtime on the web, and wasmtime, refuse a function past these.
MAX_LOCALS, MAX_BODY_BYTES = 50_000, 7_654_321


class ModuleError(ValueError):
    """The module would be invalid."""


class Type(IntEnum):
    I32 = 0x7F
    I64 = 0x7E


def _from(first: int, names: str, prefix: str = "") -> dict[str, int]:
    return {prefix + name: first + offset for offset, name in enumerate(names.split())}


_TESTS = "eqz eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u"
_ARITHMETIC = "add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u"
_OPCODES = {
    **_from(0x00, "unreachable nop block loop if else"),
    **_from(0x0B, "end br br_if"),
    **_from(0x0F, "return call"),
    **_from(0x1A, "drop select"),
    **_from(0x20, "local.get local.set local.tee global.get global.set"),
    **_from(0x28, "i32.load i64.load"),
    "i32.load8_u": 0x2D,
    **_from(0x36, "i32.store i64.store"),
    "i32.store8": 0x3A,
    **_from(0x41, "i32.const i64.const"),
    **_from(0x45, _TESTS, "i32."),
    **_from(0x50, _TESTS, "i64."),
    **_from(0x6A, _ARITHMETIC, "i32."),
    **_from(0x7C, _ARITHMETIC, "i64."),
    "i32.wrap_i64": 0xA7,
    **_from(0xAC, "i64.extend_i32_s i64.extend_i32_u"),
}
_NO_RESULT = 0x40


class Body:
    def __init__(self, index: int, params: Sequence[Type], local_types: Sequence[Type]) -> None:
        self.index, self._params, self._locals = index, len(params), [*local_types]
        self._code = bytearray()
        # The blocks that are open, outermost first.
        self._open: list[str] = []
        # The highest index used of each kind, for the module to check.
        self.highest = {"call": -1, "global": -1, "memory": -1}

    def write(self, text: str) -> None:
        """Such as `local.get 0 i64.const -1 i64.eq`. `if:i64` opens a block that has a result."""
        words = iter(text.split())
        for word in words:
            name, _, result = word.partition(":")
            try:
                self._code.append(_OPCODES[name])
                if name in ("block", "loop", "if"):
                    self._code.append(Type[result.upper()] if result else _NO_RESULT)
                    self._open.append(name)
                elif name in ("else", "end"):
                    self._close(name)
                elif ".load" in name or ".store" in name:
                    # No alignment is promised, and no offset added.
                    self._code += bytes(2)
                    self.highest["memory"] = 0
                elif name.endswith(".const"):
                    self._code += _constant(int(next(words)), int(name[1:3]))
                elif name.startswith(("br", "call", "local.", "global.")):
                    self._code += self._index(name.partition(".")[0], int(next(words)))
            except (KeyError, ValueError, StopIteration) as error:
                raise ModuleError(
                    f"cannot write `{word}`: {error or 'it needs a number'}"
                ) from None

    def encode(self) -> bytes:
        if self._open:
            raise ModuleError(f"`{self._open[-1]}` has no `end`")
        runs = [unsigned(len([*run])) + bytes([kind]) for kind, run in groupby(self._locals)]
        content = vector(runs) + self._code + bytes([_OPCODES["end"]])
        if self._params + len(self._locals) > MAX_LOCALS:
            raise ModuleError(f"a function may have {MAX_LOCALS:,} variables")
        if len(content) > MAX_BODY_BYTES:
            raise ModuleError(f"a function may have {MAX_BODY_BYTES:,} bytes")
        return sized(content)

    def _close(self, name: str) -> None:
        if not self._open or (name == "else" and self._open[-1] != "if"):
            raise ValueError("it closes nothing")
        self._open[-1:] = [name] if name == "else" else []

    def _index(self, kind: str, index: int) -> bytes:
        if kind in self.highest:
            self.highest[kind] = max(self.highest[kind], index)
        elif index >= (
            self._params + len(self._locals) if kind == "local" else len(self._open) + 1
        ):
            raise ValueError(f"{index} is out of range")
        return unsigned(index)


def _constant(value: int, bits: int) -> bytes:
    if not -(1 << bits - 1) <= value < 1 << bits - 1:
        raise ValueError(f"{value} does not fit in {bits} bits")
    return signed(value)
