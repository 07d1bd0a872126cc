"""Builds bytecode.

The evaluator checks no bounds, so this is where programs are made safe: every operand is a real
register, every jump lands on an instruction, and every loop burns fuel.
"""

from kit.budgets import INT_MAX
from kit.bytecode import INSTRUCTION_WIDTH, Burn, Fault, Op, Program
from kit.diagnostics import Span

_ARITHMETIC = frozenset({Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.REMAINDER})
_JUMPS = frozenset(op for op in Op if op & Op.JUMP) | {Op.COUNT_DOWN}
# Reading a member from its enum costs about as much as a call.
_HALT, _JUMP, _MOVE, _PAY = Op.HALT, Op.JUMP, Op.MOVE, Op.PAY


class Label:
    """A place in the code, which jumps may name before it is placed."""

    address: int | None = None


class Assembler:
    def __init__(self, *, profiled: bool = False) -> None:
        """A profiled program counts how often each burn is paid, and so runs more slowly."""
        self._profiled = profiled
        self._counters: dict[int, int] = {}
        self._code: list[int] = []
        # Register 0 fills the operands that an instruction does not use.
        self._registers = [0]
        self._constants = {0: 0}
        self._owed: list[Burn] = []
        self._owed_total = 0
        self._burns: list[list[Burn]] = []
        self._jumps: list[tuple[int, Label]] = []
        self._spans: dict[int, Span] = {}
        self._faults: dict[int, Fault] = {}
        self._requests: dict[int, object] = {}

    def register(self, initial: int = 0) -> int:
        self._registers.append(initial)
        return len(self._registers) - 1

    def constant(self, value: int) -> int:
        """A shared register that holds `value`. Never write to it."""
        if value not in self._constants:
            self._constants[value] = self.register(value)
        return self._constants[value]

    def burn(self, amount: int, span: Span) -> None:
        """Charges fuel before the next instruction. If it cannot be paid, E0206 names `span`."""
        if amount < 0:
            raise ValueError("fuel cannot be given back")
        total = self._owed_total + amount
        if total > INT_MAX:
            # Costs are capped at a full tank, which no longer exists once this is paid.
            self._emit(_PAY)
            total = min(amount, INT_MAX)
        self._owed.append((amount, span))
        self._owed_total = total

    def move(self, target: int, source: int) -> None:
        self._emit(_MOVE, target, source)

    def arithmetic(self, op: Op, target: int, left: int, right: int, span: Span) -> None:
        if op not in _ARITHMETIC:
            raise ValueError(f"{op.name} is not arithmetic")
        self._spans[self._emit(op, target, left, right)] = span

    def jump(self, label: Label, op: Op = Op.JUMP, left: int = 0, right: int = 0) -> None:
        if op not in _JUMPS:
            raise ValueError(f"{op.name} is not a jump")
        self._jumps.append((self._emit(op, 0, left, right), label))

    def place(self, label: Label) -> int:
        """Puts `label` here, and gives its address."""
        if self._owed:
            # What the fall-through path owes must not be charged to those who jump here.
            self._emit(_PAY)
        label.address = len(self._burns)
        return label.address

    def print(self, value: int, is_boolean: int = 0) -> None:
        self._emit(Op.PRINT, value, is_boolean)

    def recall(
        self, target: int, row: int, steps_back: int, fault: Fault, request: object = None
    ) -> None:
        """Reads the machine's history. The future, and the past beyond its reach, are `fault`."""
        address = self._emit(Op.RECALL, target, row, steps_back)
        self._faults[address] = fault
        self._requests[address] = request

    def request(self, request: object) -> None:
        """Hands `request` to the run's `serve` function, then goes on."""
        self._requests[self._emit(Op.REQUEST)] = request

    def fail(self, fault: Fault, quoting: int = 0) -> None:
        self._faults[self._emit(Op.FAIL, 0, 0, quoting)] = fault

    def require(self, op: Op, left: int, right: int, fault: Fault) -> None:
        """Faults, quoting `right`, unless the jump `op` would be taken."""
        holds = Label()
        self.jump(holds, op, left, right)
        self.fail(fault, right)
        self.place(holds)

    def halt(self) -> None:
        self._emit(_HALT)

    def finish(self) -> Program:
        self.halt()
        program = Program(
            self._code,
            self._registers,
            self._burns,
            self._spans,
            self._faults,
            self._requests,
            self._counters,
        )
        for address, label in self._jumps:
            target = label.address
            if target is None or target >= len(self._burns):
                raise ValueError("a jump names a label that was not placed in this program")
            if target <= address and not (program.cost(target) or program.cost(address)):
                raise ValueError("a loop must burn fuel at its top, or just before it jumps back")
            self._code[address * INSTRUCTION_WIDTH + 2] = target
            # Most bars of a strategy end with a jump to the end, which may as well be the end.
            is_end = self._code[target * INSTRUCTION_WIDTH] == _HALT and not program.cost(target)
            if is_end and self._code[address * INSTRUCTION_WIDTH] == _JUMP:
                self._code[address * INSTRUCTION_WIDTH] = _HALT
        return program

    def _emit(self, op: Op, a: int = 0, b: int = 0, c: int = 0) -> int:
        if self._profiled and self._owed:
            self._count_payment()
        count = len(self._registers)
        if not (0 <= a < count and 0 <= b < count and 0 <= c < count):
            raise ValueError("an operand is not a register of this program")
        self._code += (op, self._owed_total, a, b, c)
        self._burns.append(self._owed)
        self._owed, self._owed_total = [], 0
        return len(self._burns) - 1

    def _count_payment(self) -> None:
        counter, self._profiled = self.register(), False
        self._counters[self._emit(Op.ADD, counter, counter, self.constant(1))] = counter
        self._profiled = True
