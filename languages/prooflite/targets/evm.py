"""Compiles prooflite to a contract that meters its own fuel. Values are sign-extended words.

Any call runs the program. It returns `(uint256 fuelUsed, (int64 value, bool isBoolean)[] printed)`,
or reverts with `Error(string)`, whose text is the fault's code.
"""

from itertools import count

from kit import compile_error
from kit.budgets import INT_MIN, Fuel
from kit.evmlite import Assembly, AssemblyError, deployment
from languages.prooflite.hosts import NO_HOST, Host, read_table
from languages.prooflite.runner import DEFAULT_FUEL
from languages.prooflite.targets import typed
from languages.prooflite.targets.typed import TypedProgram

_ERROR_SELECTOR = 0x08C379A0
_FAULTS = [f"E020{n}" for n in range(1, 9)]
# The memory's words: the fuel, where the next value is printed, the variables, then the result.
_FUEL, _END, _VARIABLES = 0, 32, 64
_HEAD_BYTES, _PRINT_BYTES = 96, 64

# The right operand is on top, and the EVM takes the top as its left.
_COMPARISONS = {
    "==": "EQ",
    "!=": "EQ ISZERO",
    "<": "SGT",
    "<=": "SLT ISZERO",
    ">": "SLT",
    ">=": "SGT ISZERO",
}
# No result of two 64-bit numbers wraps a word, so it can be checked afterwards.
_FITS = "DUP1 DUP1 7 SIGNEXTEND XOR @E0204 JUMPI"
_DIVISIBLE = "DUP1 ISZERO @E0203 JUMPI"
_ARITHMETIC = {
    "+": f"ADD {_FITS}",
    "-": f"SWAP1 SUB {_FITS}",
    "*": f"MUL {_FITS}",
    "/": f"{_DIVISIBLE} SWAP1 SDIV {_FITS}",
    "%": f"{_DIVISIBLE} DUP1 DUP3 SDIV {-INT_MIN} EQ @E0204 JUMPI SWAP1 SMOD",
}


def build_evm(source: str, *, host: Host = NO_HOST, fuel: int = DEFAULT_FUEL) -> bytes:
    """Creation code. Raises `DiagnosticError` for a program that it cannot compile faithfully."""
    program = TypedProgram(source, read_table(host))
    try:
        return deployment(_Compiler(program, Fuel(fuel).limit).compile())
    except AssemblyError as error:
        raise compile_error("E0402", f"this does not fit in a contract: {error}") from None


def read_evm_result(returned: bytes) -> tuple[int, list[int | bool]]:
    """The fuel used and the values printed, from what a built contract returned."""
    words = [int.from_bytes(returned[n : n + 32], signed=True) for n in range(0, len(returned), 32)]
    pairs = zip(words[3::2], words[4::2], strict=True)
    return words[0], [bool(value) if is_boolean else value for value, is_boolean in pairs]


class _Compiler:
    def __init__(self, program: TypedProgram, fuel: int) -> None:
        self._program, self._fuel, self._code = program, fuel, Assembly()
        self._labels = (f"L{number}" for number in count())
        # Fuel for nodes since the last instruction that could branch or fault.
        self._owed = 0

    def compile(self) -> bytes:
        result, write = _address(self._program.slots), self._code.write
        # Money that was sent to it could never leave.
        write("CALLVALUE ISZERO @unpaid JUMPI 0 0 REVERT unpaid:")
        write(f"{self._fuel} {_FUEL} MSTORE {result + _HEAD_BYTES} {_END} MSTORE")
        self._block(self._program.body)
        self._paid(f"{_FUEL} MLOAD {self._fuel} SUB {result} MSTORE 64 {result + 32} MSTORE")
        write(f"{_PRINT_BYTES} {result + _HEAD_BYTES} {_END} MLOAD SUB DIV {result + 64} MSTORE")
        write(f"{result} {_END} MLOAD SUB {result} RETURN")
        for code in _FAULTS:
            write(f"{code}: {int.from_bytes(code.encode())} @revert JUMP")
        write(f"revert: {256 - 8 * len(_FAULTS[0])} SHL 96 MSTORE {len(_FAULTS[0])} 64 MSTORE")
        write(f"32 32 MSTORE {_ERROR_SELECTOR} 0 MSTORE 100 28 REVERT")
        return self._code.finish()

    def _paid(self, text: str) -> None:
        if self._owed:
            self._code.write(
                f"{self._owed} {_FUEL} MLOAD SUB DUP1 {_FUEL} MSTORE 0 SGT @E0206 JUMPI"
            )
        self._owed = 0
        self._code.write(text)

    def _block(self, body: list[typed.Statement]) -> None:
        for node in body:
            self._owed += 1
            match node:
                case typed.Store(slot, value):
                    self._value(value)
                    self._code.write(f"{_address(slot)} MSTORE")
                case typed.Show(value, is_boolean):
                    # A fault discards what was printed, so its fuel can wait.
                    self._value(value)
                    self._code.write(
                        f"{_END} MLOAD MSTORE" + f" 1 {_END} MLOAD 32 ADD MSTORE" * is_boolean
                    )
                    self._code.write(f"{_END} MLOAD {_PRINT_BYTES} ADD {_END} MSTORE")
                case typed.Choice():
                    self._choice(node)
                case typed.Loop():
                    self._loop(node)

    def _choice(self, node: typed.Choice) -> None:
        done = next(self._labels)
        for condition, body in node.arms:
            self._value(condition)
            self._paid(f"ISZERO @{(otherwise := next(self._labels))} JUMPI")
            self._block(body)
            self._paid(f"@{done} JUMP {otherwise}:")
        self._block(node.otherwise)
        self._paid(f"{done}:")

    def _loop(self, node: typed.Loop) -> None:
        """The passes that remain are on the stack."""
        top, done = next(self._labels), next(self._labels)
        self._value(node.count)
        self._paid(f"DUP1 0 SGT @E0205 JUMPI {top}: DUP1 ISZERO @{done} JUMPI")
        self._owed += 1
        self._block(node.body)
        self._paid(f"1 SWAP1 SUB @{top} JUMP {done}: POP")

    def _value(self, node: typed.Expression) -> None:
        match node:
            case typed.Constant(value):
                self._owed += 1
                self._code.write(str(value))
            case typed.Variable(slot):
                self._owed += 1
                self._code.write(f"{_address(slot)} MLOAD")
            case typed.Prefix(operator, operand):
                self._owed += 1
                self._value(operand)
                self._paid(f"0 SUB {_FITS}" if operator == "-" else "ISZERO")
            case typed.Chain(first, operations):
                self._owed += len(operations)
                self._value(first)
                for operator, right in operations:
                    self._operation(operator, right)
            case typed.HostCall(capability, _, span):
                message = f"a contract has no host, so it cannot call `{capability.name}`"
                raise compile_error("E0403", message, span)
            case typed.Fault(code, fuel, operands):
                self._owed += fuel
                for operand in operands:
                    self._value(operand)
                    self._code.write("POP")
                self._paid(f"@{code} JUMP")

    def _operation(self, operator: str, right: typed.Expression) -> None:
        if operator in ("&&", "||"):
            decided = next(self._labels)
            self._paid(f"DUP1 {'ISZERO' * (operator == '&&')} @{decided} JUMPI POP")
            self._value(right)
            self._paid(f"{decided}:")
        else:
            self._value(right)
            if operator in _COMPARISONS:
                self._code.write(_COMPARISONS[operator])
            else:
                self._paid(_ARITHMETIC[operator])


def _address(slot: int) -> int:
    return _VARIABLES + 32 * slot
