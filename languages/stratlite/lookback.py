"""Raises a strategy's lookback to what its own text needs."""

from kit import INTEGER, DiagnosticError
from languages.stratlite.builtins import FIELDS, INDICATORS, MAX_LOOKBACK
from languages.stratlite.grammar import LEXER


def with_enough_lookback(source: str) -> str:
    """It comes first, before the windows and offsets that decide it have been written."""
    try:
        tokens = LEXER.tokenize(source)
    except DiagnosticError:
        return source
    reaches = [
        size.value
        for name, size, after in zip(tokens, tokens[2:], tokens[3:], strict=False)
        if name.text in (*FIELDS, *INDICATORS) and (size.kind, after.kind) == (INTEGER, ")")
    ]
    needed = min(max(reaches, default=0), MAX_LOOKBACK)
    if tokens[0].kind != "lookback":
        return f"lookback {needed};\n{source}" if needed else source
    if tokens[1].kind != INTEGER or tokens[1].value >= needed:
        return source
    start, end = tokens[1].span
    return f"{source[:start]}{needed}{source[end:]}"
