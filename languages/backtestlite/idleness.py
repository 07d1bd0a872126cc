"""Says why a strategy never traded, from which of its nodes ran."""

from collections.abc import Iterator, Mapping

from kit import Diagnostic, Span
from kit.text import excerpt
from languages.backtestlite.market import Market
from languages.backtestlite.report import Report
from languages.core.tree import (
    Binary,
    Call,
    Expression,
    If,
    Literal,
    Repeat,
    Statement,
    find_all,
    left_spine,
)
from languages.stratlite.builtins import FIELDS, INDICATORS, Indicator
from languages.stratlite.grammar import Signal, parse, window_of

_MOST_REASONS = 4


def why_idle(source: str, report: Report, market: Market) -> list[Diagnostic]:
    body, runs = parse(source).body, {usage.span: usage.runs for usage in report.profile}
    entries = _entries(body)
    if not entries:
        return [_reason("it has no `signal long;` or `signal short;`")]
    if reached := [entry for entry in entries if runs[entry.span]]:
        message = "this signal was given, but a later one on the same bar always replaced it"
        if all(runs[each.span] == 0 for each in find_all(body, Signal) if each.side == "flat"):
            message = "this signal was given only on the last bar, which no open follows"
        return [_reason(message, reached[0].span)]
    reasons = []
    for node, what in _obstacles(body, runs):
        text = excerpt(" ".join(source[slice(*node.span)].split()), 60)
        reasons.append(_reason(f"`{text}` {what}", node.span, _hint(node, report, market)))
        if len(reasons) == _MOST_REASONS:
            break
    return reasons


def _entries(body: object) -> list[Signal]:
    return [signal for signal in find_all(body, Signal) if signal.side != "flat"]


def _obstacles(body: list[Statement], runs: Mapping[Span, int]) -> Iterator[tuple[Expression, str]]:
    """What stood between `body`, which ran, and each way into the market."""
    for node in body:
        if isinstance(node, Repeat) and _entries(node.body):
            ran = runs[node.body[0].span]
            yield from _obstacles(node.body, runs) if ran else [(node.count, "was always 0")]
        elif isinstance(node, If):
            last_tested = [condition for condition, _ in node.arms if runs[condition.span]][-1]
            for condition, block in [*node.arms, (None, node.otherwise)]:
                if not _entries(block):
                    continue
                if runs[block[0].span]:
                    yield from _obstacles(block, runs)
                elif condition and runs[condition.span]:
                    yield _failing_part(condition, runs)
                else:
                    yield last_tested, "held whenever it was tested, so what follows never ran"
                    break


def _failing_part(condition: Expression, runs: Mapping[Span, int]) -> tuple[Expression, str]:
    first, spine = left_spine(condition, ("&&",))
    tested = [part for part in (first, *(step.right for step in spine)) if runs[part.span]]
    is_always_tested = runs[tested[-1].span] == runs[first.span]
    return tested[-1], "never held" + (
        "" if is_always_tested else " together with what precedes it"
    )


def _hint(node: Expression, report: Report, market: Market) -> str | None:
    match node:
        case (
            Binary(left=Call() as call, right=Literal())
            | Binary(left=Literal(), right=Call() as call)
        ):
            return _range_of(call, report, market)
    windows = {call.function.name for call in find_all(node, Call)} & {"highest", "lowest"}
    return f"the window of `{min(windows)}` includes the current bar" if windows else None


def _range_of(call: Call, report: Report, market: Market) -> str | None:
    name, series = call.function.name, market.series
    bars = slice(report.first_evaluated, report.window.stop)
    if name in FIELDS:
        values = series.fields[FIELDS.index(name), bars]
    elif name in INDICATORS:
        indicator = Indicator(INDICATORS.index(name), window_of(call.arguments[0]))
        with series.columns([indicator], bars.stop) as rows:
            values = series.rows[rows[indicator], bars].copy()
    else:
        return None
    unit = "in hundredths" if name == "rsi" else market.scales
    return f"`{name}` stayed between {values.min()} and {values.max()} ({unit})"


def _reason(message: str, span: Span | None = None, hint: str | None = None) -> Diagnostic:
    return Diagnostic("W0301", f"it never trades: {message}", span, "run", hint, "warning")
