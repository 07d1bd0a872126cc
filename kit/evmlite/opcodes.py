"""The one table of opcodes. Those that only compute carry their meaning with them."""

import operator
from collections.abc import Callable
from typing import NamedTuple

WORD = 1 << 256


class Opcode(NamedTuple):
    byte: int
    pops: int
    # Of the operands, top first. The interpreter wraps the result to a word.
    compute: Callable[..., int] | None = None


def signed(word: int, bits: int = 256) -> int:
    half = 1 << bits - 1
    return (word + half) % (2 * half) - half


def _signed_quotient(left: int, right: int) -> int:
    left, right = signed(left), signed(right)
    return right and abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


OPCODES = {
    "STOP": Opcode(0x00, 0),
    "ADD": Opcode(0x01, 2, operator.add),
    "MUL": Opcode(0x02, 2, operator.mul),
    "SUB": Opcode(0x03, 2, operator.sub),
    "DIV": Opcode(0x04, 2, lambda a, b: b and a // b),
    "SDIV": Opcode(0x05, 2, _signed_quotient),
    "MOD": Opcode(0x06, 2, lambda a, b: b and a % b),
    "SMOD": Opcode(0x07, 2, lambda a, b: b and a - b * _signed_quotient(a, b)),
    "ADDMOD": Opcode(0x08, 3, lambda a, b, n: n and (a + b) % n),
    "MULMOD": Opcode(0x09, 3, lambda a, b, n: n and a * b % n),
    "EXP": Opcode(0x0A, 2, lambda a, b: pow(a, b, WORD)),
    "SIGNEXTEND": Opcode(0x0B, 2, lambda top, a: signed(a, 8 * min(top + 1, 32))),
    "LT": Opcode(0x10, 2, operator.lt),
    "GT": Opcode(0x11, 2, operator.gt),
    "SLT": Opcode(0x12, 2, lambda a, b: signed(a) < signed(b)),
    "SGT": Opcode(0x13, 2, lambda a, b: signed(a) > signed(b)),
    "EQ": Opcode(0x14, 2, operator.eq),
    "ISZERO": Opcode(0x15, 1, operator.not_),
    "AND": Opcode(0x16, 2, operator.and_),
    "OR": Opcode(0x17, 2, operator.or_),
    "XOR": Opcode(0x18, 2, operator.xor),
    "NOT": Opcode(0x19, 1, operator.invert),
    "BYTE": Opcode(0x1A, 2, lambda place, a: a.to_bytes(32)[place] if place < 32 else 0),
    "SHL": Opcode(0x1B, 2, lambda shift, a: a << min(shift, 256)),
    "SHR": Opcode(0x1C, 2, lambda shift, a: a >> min(shift, 256)),
    "SAR": Opcode(0x1D, 2, lambda shift, a: signed(a) >> min(shift, 256)),
    "CALLER": Opcode(0x33, 0),
    "CALLVALUE": Opcode(0x34, 0),
    "CALLDATALOAD": Opcode(0x35, 1),
    "CALLDATASIZE": Opcode(0x36, 0),
    "CALLDATACOPY": Opcode(0x37, 3),
    "CODESIZE": Opcode(0x38, 0),
    "CODECOPY": Opcode(0x39, 3),
    "POP": Opcode(0x50, 1),
    "MLOAD": Opcode(0x51, 1),
    "MSTORE": Opcode(0x52, 2),
    "MSTORE8": Opcode(0x53, 2),
    "SLOAD": Opcode(0x54, 1),
    "SSTORE": Opcode(0x55, 2),
    "JUMP": Opcode(0x56, 1),
    "JUMPI": Opcode(0x57, 2),
    "PC": Opcode(0x58, 0),
    "MSIZE": Opcode(0x59, 0),
    "JUMPDEST": Opcode(0x5B, 0),
    **{f"PUSH{n}": Opcode(0x5F + n, 0) for n in range(33)},
    **{f"DUP{n}": Opcode(0x7F + n, n) for n in range(1, 17)},
    **{f"SWAP{n}": Opcode(0x8F + n, n + 1) for n in range(1, 17)},
    **{f"LOG{n}": Opcode(0xA0 + n, n + 2) for n in range(5)},
    "RETURN": Opcode(0xF3, 2),
    "REVERT": Opcode(0xFD, 2),
    "INVALID": Opcode(0xFE, 0),
}
PUSH0 = OPCODES["PUSH0"].byte
