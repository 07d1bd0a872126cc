"""What every language shares: diagnostics, lexing, guarded parsing, budgets and the evaluator."""

from kit.assembler import Assembler, Label
from kit.budgets import ByteBudget, Fuel
from kit.bytecode import Op, Program, Usage
from kit.capabilities import Capability, CapabilityTable
from kit.diagnostics import Diagnostic, DiagnosticError, Span, compile_error, run_error
from kit.hashing import fnv1a64
from kit.lexer import END, INTEGER, MAX_SOURCE_BYTES, NAME, STRING, Lexer, Token
from kit.machine import Cancelled, History, Machine
from kit.parser import MAX_DEPTH, Parser, guarded
from kit.snippets import SourceMap
from kit.text import printable

__all__ = [
    "END",
    "INTEGER",
    "MAX_DEPTH",
    "MAX_SOURCE_BYTES",
    "NAME",
    "STRING",
    "Assembler",
    "ByteBudget",
    "Cancelled",
    "Capability",
    "CapabilityTable",
    "Diagnostic",
    "DiagnosticError",
    "Fuel",
    "History",
    "Label",
    "Lexer",
    "Machine",
    "Op",
    "Parser",
    "Program",
    "SourceMap",
    "Span",
    "Token",
    "Usage",
    "compile_error",
    "fnv1a64",
    "guarded",
    "printable",
    "run_error",
]
