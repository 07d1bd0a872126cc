"""Runs one call of a contract. Steps stand in for gas, and no bytes make it raise or hang."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from string import digits
from typing import Literal, NamedTuple

from kit.evmlite.opcodes import OPCODES, PUSH0, WORD

_BY_BYTE = {each.byte: (name.rstrip(digits), name, each) for name, each in OPCODES.items()}
_JUMPDEST = OPCODES["JUMPDEST"].byte


@dataclass(frozen=True)
class Limits:
    # Each word that is copied or logged counts as one more, and so does each bit of an exponent.
    steps: int = 5_000_000
    stack: int = 1024
    memory_bytes: int = 16 << 20


class Log(NamedTuple):
    topics: tuple[int, ...]
    data: bytes


@dataclass(frozen=True)
class Execution:
    """Unless it returned, `storage` is as it was before, and there are no logs."""

    status: Literal["returned", "reverted", "failed"]
    data: bytes
    storage: Mapping[int, int]
    steps: int
    logs: list[Log] = field(default_factory=list)
    # Why it failed.
    reason: str = ""


def execute(
    code: bytes,
    calldata: bytes = b"",
    *,
    storage: Mapping[int, int] | None = None,
    caller: int = 0,
    value: int = 0,
    limits: Limits | None = None,
) -> Execution:
    """Given creation code, the data that it returns is the contract's code."""
    before = dict(storage or {})
    call = _Call(code, calldata, dict(before), caller, value, limits or Limits())
    try:
        has_reverted, data = call.run()
    except _Failure as failure:
        return Execution("failed", b"", before, call.steps, reason=str(failure))
    if has_reverted:
        return Execution("reverted", data, before, call.steps)
    after = {key: word for key, word in call.storage.items() if word}
    return Execution("returned", data, after, call.steps, call.logs)


def jump_destinations(code: bytes) -> set[int]:
    """A JUMPDEST byte in the data of a PUSH is not one."""
    found, place = set(), 0
    while place < len(code):
        if code[place] == _JUMPDEST:
            found.add(place)
        place += 1 + _pushed_bytes(code[place])
    return found


def _pushed_bytes(byte: int) -> int:
    return byte - PUSH0 if PUSH0 <= byte <= PUSH0 + 32 else 0


class _Failure(Exception):
    pass


@dataclass
class _Call:
    code: bytes
    calldata: bytes
    storage: dict[int, int]
    caller: int
    value: int
    limits: Limits
    steps: int = 0
    memory: bytearray = field(default_factory=bytearray)
    logs: list[Log] = field(default_factory=list)

    def run(self) -> tuple[bool, bytes]:
        """Whether it reverted, and with what."""
        code, destinations, stack, place = self.code, jump_destinations(self.code), list[int](), 0
        while place < len(code):
            self._spend(1)
            if code[place] not in _BY_BYTE:
                raise _Failure(f"the opcode 0x{code[place]:02x} is not supported")
            kind, name, opcode = _BY_BYTE[code[place]]
            if len(stack) < opcode.pops:
                raise _Failure(f"{name} needs more than is on the stack")
            place += 1
            if kind == "PUSH":
                size = opcode.byte - PUSH0
                stack.append(int.from_bytes(_padded(code, place, size)))
                place += size
            elif kind == "DUP":
                stack.append(stack[-opcode.pops])
            elif kind == "SWAP":
                stack[-1], stack[-opcode.pops] = stack[-opcode.pops], stack[-1]
            else:
                operands = [stack.pop() for _ in range(opcode.pops)]
                if opcode.compute:
                    self._spend(operands[1].bit_length() if name == "EXP" else 0)
                    stack.append(opcode.compute(*operands) % WORD)
                elif name in ("JUMP", "JUMPI"):
                    if all(operands[1:]) and (place := operands[0]) not in destinations:
                        raise _Failure("a jump lands on no JUMPDEST")
                elif name in ("STOP", "RETURN", "REVERT"):
                    return name == "REVERT", self._read(*operands or (0, 0))
                elif (result := self._effect(name, operands, place - 1)) is not None:
                    stack.append(result)
            if len(stack) > self.limits.stack:
                raise _Failure(f"the stack is deeper than {self.limits.stack:,}")
        return False, b""

    def _effect(self, name: str, operands: list[int], place: int) -> int | None:
        """Of an opcode that reaches beyond the stack. Gives what it pushes."""
        match name, *operands:
            case "MLOAD", int(start):
                return int.from_bytes(self._read(start, 32))
            case "MSTORE", int(start), int(word):
                self.memory[self._reach(start, 32)] = word.to_bytes(32)
            case "MSTORE8", int(start), int(word):
                self.memory[self._reach(start, 1)] = word.to_bytes(32)[-1:]
            case "SLOAD", int(key):
                return self.storage.get(key, 0)
            case "SSTORE", int(key), int(word):
                self.storage[key] = word
            case "CALLDATALOAD", int(start):
                return int.from_bytes(_padded(self.calldata, start, 32))
            case "CALLDATACOPY" | "CODECOPY", int(target), int(start), int(size):
                area, source = self._reach(target, size), self.calldata
                self.memory[area] = _padded(
                    self.code if name == "CODECOPY" else source, start, size
                )
            case _, int(start), int(size), *_ if name.startswith("LOG"):
                self.logs.append(Log(tuple(operands[2:]), self._read(start, size)))
            case ("INVALID",):
                raise _Failure("it reached INVALID")
            case (_,):
                return {
                    "CALLER": self.caller,
                    "CALLVALUE": self.value,
                    "CALLDATASIZE": len(self.calldata),
                    "CODESIZE": len(self.code),
                    "MSIZE": len(self.memory),
                    "PC": place,
                }.get(name)
        return None

    def _spend(self, steps: int) -> None:
        if self.steps + steps > self.limits.steps:
            raise _Failure(f"it took more than {self.limits.steps:,} steps")
        self.steps += steps

    def _read(self, start: int, size: int) -> bytes:
        return bytes(self.memory[self._reach(start, size)])

    def _reach(self, start: int, size: int) -> slice:
        """Grows the memory by whole words. An empty range touches nothing, wherever it is."""
        if not size:
            return slice(0)
        if (end := start + size + -(start + size) % 32) > self.limits.memory_bytes:
            raise _Failure(f"it needs more than {self.limits.memory_bytes:,} bytes of memory")
        self._spend((size - 1) // 32)
        self.memory += bytes(max(0, end - len(self.memory)))
        return slice(start, start + size)


def _padded(content: bytes, start: int, size: int) -> bytes:
    return content[start : start + size].ljust(size, b"\0")
