"""Everything that can be told about a source without running it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, cast

from kit import Diagnostic, DiagnosticError, SourceMap, Span
from kit.diagnostics import MAX_FINDINGS
from languages.core.flow import Flow
from languages.core.grammar import CoreParser

Tree = TypeVar("Tree")

_ABOUT_A_NAME = ("E0201", "E0302", "W0101", "W0102")


@dataclass(frozen=True)
class Analysis:
    # In the order of the source.
    findings: list[Diagnostic]
    # No run, bar or event can burn more. None if the source is broken, or a loop has no bound.
    fuel_bound: int | None = None
    # The head of that loop.
    unbounded_loop: Span | None = None

    @property
    def errors(self) -> list[Diagnostic]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def describe_bound(self, source: SourceMap) -> str | None:
        if self.unbounded_loop:
            return (
                f"depends on values (the loop on line {source.locate(self.unbounded_loop[0])[0]})"
            )
        if self.fuel_bound is None:
            return None
        return (
            f"at most {self.fuel_bound:,}" if self.fuel_bound < 10**18 else "up to more than 10^18"
        )


def analyse(
    source: str,
    parse: Callable[[str], Tree],
    new_parser: Callable[[list[Diagnostic]], CoreParser],
    follow: Callable[[Tree, bool], Flow],
) -> Analysis:
    """`follow` walks a tree, and is told whether a variable's type may change."""
    errors: list[Diagnostic] = []
    doubtful: set[str] = set()
    try:
        tree = parse(source)
    except DiagnosticError:
        try:
            parser = new_parser(errors)
            tree, doubtful = cast(Tree, parser.parse(type(parser).program)), parser.doubtful
        except DiagnosticError as last:
            return Analysis(_in_order([*errors, last.diagnostic]))
    flow = follow(tree, False)
    if flow.saw_type_change:
        flow = follow(tree, True)
    flow.report_unused()

    def is_news(finding: Diagnostic) -> bool:
        start, end = finding.span or (0, 0)
        return finding.code not in _ABOUT_A_NAME or source[start:end].strip("() ") not in doubtful

    findings = _in_order([*errors, *filter(is_news, flow.findings)])
    if errors:
        return Analysis(findings)
    return Analysis(findings, None if flow.unbounded else flow.fuel, flow.unbounded)


def _in_order(findings: list[Diagnostic]) -> list[Diagnostic]:
    """If there are too many, the errors are kept."""
    kept = sorted(dict.fromkeys(findings), key=lambda each: each.severity)[:MAX_FINDINGS]
    return sorted(kept, key=lambda each: each.span or (0, 0))
