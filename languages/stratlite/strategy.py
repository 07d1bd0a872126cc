"""Compiles a strategy."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from kit import Diagnostic, Program
from languages.core.slots import Slot
from languages.core.tree import initial_values
from languages.stratlite.analysis import analyse
from languages.stratlite.builtins import Indicator
from languages.stratlite.grammar import parse
from languages.stratlite.lowering import StratLowering


@dataclass(frozen=True)
class Strategy:
    """Compiled once; any number of sessions and backtests can share it."""

    lookback: int
    program: Program
    variables: Mapping[str, Slot]
    row_registers: Mapping[Indicator, int]


@lru_cache(maxsize=1)
def compile_strategy(source: str, *, profiled: bool = False) -> Strategy:
    """Raises `DiagnosticError` at the first compile error."""
    tree = parse(source)
    lowering = StratLowering(tree.lookback, profiled=profiled)
    lowering.lower(tree.body, initial_values(tree.declarations))
    return Strategy(
        tree.lookback,
        lowering.code.finish(),
        lowering.declared,
        lowering.row_registers,
    )


def check(source: str) -> list[Diagnostic]:
    """Every error and warning that can be found without running it."""
    return analyse(source).findings
