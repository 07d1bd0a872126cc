"""Completes keywords, builtins and the names in use."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from languages.record import Language

_WORD_BEING_TYPED = re.compile(r"(?<!\w)[A-Za-z_]\w*$")
_DECLARED = re.compile(r"\b(?:let|var|state)\s+([A-Za-z_]\w*)")
_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*("|$)|//.*')


class Completion(NamedTuple):
    word: str
    # How many of its characters have been typed.
    typed: int
    help: str


def declared_names(source: str) -> list[str]:
    return _DECLARED.findall(source)


def completions(
    language: Language, before_cursor: str, names: Iterable[str], *, hosted: bool = False
) -> list[Completion]:
    """For the word that ends `before_cursor`, or for all words if none does."""
    line = before_cursor[-500:]
    if any(not found[1] for found in _STRING_OR_COMMENT.finditer(line)):
        return []
    typed = found[0] if (found := _WORD_BEING_TYPED.search(line)) else ""
    before = line.removesuffix(typed).split()[-1:]
    if before in (["let"], ["var"], ["state"]) or (not typed and line[-1:].isalnum()):
        return []
    known = {name: f"{name}  a variable" for name in names} | dict(language.words)
    known |= language.host_words if hosted else {}
    return [
        Completion(word, len(typed), does) for word, does in known.items() if word.startswith(typed)
    ]
