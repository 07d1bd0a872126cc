"""Where a value lives in the machine, and what is known of its type."""

from dataclasses import dataclass
from enum import IntEnum

from kit import Machine
from languages.core.tree import Value


class Kind(IntEnum):
    # The first two double as run-time tags, which is what PRINT reads.
    INTEGER = 0
    BOOLEAN = 1
    STRING = 2
    # Integer or boolean: a second register holds the tag.
    TAGGED = 3
    # The value of an expression that always faults. It fits anywhere, so faults do not cascade.
    NEVER = 4

    @staticmethod
    def of(value: Value) -> "Kind":
        if isinstance(value, str):
            return Kind.STRING
        return Kind.BOOLEAN if isinstance(value, bool) else Kind.INTEGER

    @property
    def noun(self) -> str:
        return ("an integer", "a boolean", "a string")[self]


@dataclass(slots=True)
class Slot:
    register: int
    kind: Kind
    tag_register: int = 0

    def read(self, machine: Machine) -> int | bool:
        kind = machine.read(self.tag_register) if self.kind is Kind.TAGGED else self.kind
        value = machine.read(self.register)
        return bool(value) if kind == Kind.BOOLEAN else value
