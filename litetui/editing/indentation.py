"""Indenting and commenting lines."""

import re

from languages.core.formatting import INDENT


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def next_indent(before_cursor: str) -> str:
    opens_block = re.search(r"\{\s*(//.*)?$", before_cursor[-500:])
    return indent_of(before_cursor) + INDENT * bool(opens_block)


def shifted(lines: list[str], *, right: bool) -> list[str]:
    if right:
        return [INDENT + line if line else line for line in lines]
    return [re.sub(r"^(\t| {1,2})", "", line) for line in lines]


def toggled_comments(lines: list[str]) -> list[str]:
    written = [line for line in lines if line.strip()]
    if written and all(line.lstrip().startswith("//") for line in written):
        return [re.sub("// ?", "", line, count=1) for line in lines]
    column = min((len(indent_of(line)) for line in written), default=0)
    return [f"{line[:column]}// {line[column:]}" if line.strip() else line for line in lines]
