"""Hosts: the only way for a prooflite program to reach anything outside itself."""

import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Protocol

from kit import Capability, CapabilityTable, Diagnostic, DiagnosticError, Span, run_error
from kit.budgets import INT_MAX, INT_MIN
from kit.capabilities import unusable
from kit.text import excerpt
from languages.core.hints import nearest
from languages.core.slots import Kind
from languages.core.tree import Name
from languages.prooflite.grammar import LEXER

TYPES = {"i64": Kind.INTEGER, "bool": Kind.BOOLEAN}


class Host(Protocol):
    def capabilities(self) -> Iterable[Capability]:
        """Read once for each run, before the source is."""

    def call(self, capability: Capability, arguments: Sequence[int | bool]) -> object:
        """The arguments have been checked, and the cost paid."""


class FunctionHost:
    """A host made of one Python function for each capability."""

    def __init__(self, functions: Mapping[Capability, Callable[..., object]]) -> None:
        self._functions = dict(functions)

    def capabilities(self) -> Iterable[Capability]:
        return self._functions

    def call(self, capability: Capability, arguments: Sequence[int | bool]) -> object:
        return self._functions[capability](*arguments)


NO_HOST = FunctionHost({})


def read_table(host: Host) -> CapabilityTable:
    """The host's table, validated for prooflite. Raises E0210."""
    try:
        table = CapabilityTable(host.capabilities(), LEXER.keywords)
    except DiagnosticError:
        raise
    except (Exception, SystemExit) as error:
        raise unusable(f"reading it raised {_describe(error)}") from error
    for entry in table:
        if entry.result is None:
            raise unusable(f"`{entry.name}` has no result, and every call is an expression")
        if unknown := {*entry.params, entry.result} - TYPES.keys():
            raise unusable(f"`{entry.name}` uses `{min(unknown)}`; the types are i64 and bool")
    return table


def not_a_capability(function: Name, table: CapabilityTable) -> Diagnostic:
    message = f"`{excerpt(function.name)}` is not a capability of the host"
    hint = nearest(function.name, (entry.name for entry in table))
    hint = hint or "prooflite has no functions of its own; a call needs a host that declares it"
    return Diagnostic("E0207", message, function.span, "run", hint)


def call_host(
    host: Host, capability: Capability, arguments: Sequence[int | bool], span: Span
) -> int:
    """The result, as a register holds it. Whatever else the host does is E0209."""
    try:
        result = host.call(capability, arguments)
    except (Exception, SystemExit) as error:
        message = f"the host failed in `{capability.name}`: {_describe(error)}"
        raise run_error("E0209", message, span) from error
    is_declared_kind = isinstance(result, bool) == (capability.result == "bool")
    if is_declared_kind and isinstance(result, Integral) and INT_MIN <= int(result) <= INT_MAX:
        return int(result)
    message = f"the host's `{capability.name}` did not return the {capability.result} it declares"
    raise run_error("E0209", message, span)


def _describe(error: BaseException) -> str:
    return excerpt(traceback.format_exception_only(error)[0].strip(), 200)
