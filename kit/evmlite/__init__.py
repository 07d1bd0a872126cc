"""evmlite: an assembler and an interpreter for a subset of the EVM, as of Shanghai."""

from kit.evmlite.assembler import Assembly, AssemblyError, deployment
from kit.evmlite.interpreter import Execution, Limits, Log, execute
from kit.evmlite.opcodes import OPCODES

__all__ = [
    "OPCODES",
    "Assembly",
    "AssemblyError",
    "Execution",
    "Limits",
    "Log",
    "deployment",
    "execute",
]
