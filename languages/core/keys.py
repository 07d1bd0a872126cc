"""Keys that tell when two sources are one program in disguise."""

import re
from hashlib import blake2b
from typing import Any

from kit import fnv1a64
from kit.lexer import comment_end
from languages.core.tree import Binary, Call, Literal, Name, parts

_COMMENT_OPENER = re.compile(r"//[^\n]*|/\*")
_OPENER_OR_STRING = re.compile(rf'"(?:\\.|[^"\\\n])*"|{_COMMENT_OPENER.pattern}')


def novelty_key(source: str, *, has_strings: bool = False) -> int:
    """Sees through comments and runs of white space. The source need not lex."""
    pattern, kept, position = _OPENER_OR_STRING if has_strings else _COMMENT_OPENER, [], 0
    while found := pattern.search(source, position):
        is_string = found[0].startswith('"')
        kept.append(source[position : found.end() if is_string else found.start()])
        position = found.end()
        if found[0] == "/*":
            position = comment_end(source, found.start()) or len(source)
    text = " ".join("".join([*kept, source[position:]]).split())
    return fnv1a64(text.encode(errors="replace"))


def shape_key(tree: object) -> int:
    """Also sees through spacing, parentheses, renamed variables and changed constants."""
    numbers: dict[str, int] = {}
    shape: list[object] = []
    waiting: list[Any] = [tree]
    while waiting:
        node = waiting.pop()
        kind = type(node)
        if kind is Literal or kind is int:
            shape.append("#")
        elif kind is Name:
            shape.append(numbers.setdefault(node.name, len(numbers)))
        elif kind is Binary:
            shape.append(node.operator)
            waiting += node.right, node.left
        elif kind is Call:
            shape += node.function.name, len(node.arguments)
            waiting += node.arguments[::-1]
        elif kind is str:
            shape += "=", node
        else:
            inside = parts(node)
            shape += kind.__name__, len(inside)
            waiting += inside[::-1]
    return int.from_bytes(blake2b(repr(shape).encode(), digest_size=8).digest())
