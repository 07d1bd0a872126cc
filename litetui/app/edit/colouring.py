"""Finds what to colour, a line at a time, so that only what is on screen costs anything."""

import re
from collections.abc import Iterator
from functools import lru_cache

from pygments.token import Comment, Keyword, Name, Number, String

from kit import SourceMap
from languages.highlighting import lexer_for

KINDS = {
    Keyword: "keyword",
    Name.Builtin: "builtin",
    Number: "number",
    String: "string",
    Comment: "comment",
}
_COLOURED_COLUMNS = 2000
_IN_CODE = re.compile(r'"(?:\\.|[^"\\\n])*"?|//[^\n]*|/\*')
_IN_COMMENT = re.compile(r"/\*|\*/|\n")


@lru_cache(maxsize=2048)
def coloured(language: str, line: str, comment_depth: int = 0) -> list[tuple[str, int, int]]:
    states = ("root", *["comment"] * min(comment_depth, 50))
    tokens = lexer_for(language)().get_tokens_unprocessed(line[:_COLOURED_COLUMNS], states)
    return [
        (name, start, start + len(text))
        for start, kind, text in tokens
        for family, name in KINDS.items()
        if kind[: len(family)] == family
    ]


def comment_depths(source: str) -> dict[int, int]:
    """How many comments are open at the start of each line that starts inside one."""
    if "/*" not in source:
        return {}
    lines = SourceMap(source)
    return {lines.line_of(offset) - 1: depth for offset, depth in _commented_line_starts(source)}


def _commented_line_starts(source: str) -> Iterator[tuple[int, int]]:
    position = depth = 0
    while found := (_IN_COMMENT if depth else _IN_CODE).search(source, position):
        position = found.end()
        depth += (found[0] == "/*") - (found[0] == "*/")
        if found[0] == "\n":
            yield position, depth
