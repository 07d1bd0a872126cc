"""Pygments lexers, made from each language's own keywords and symbols."""

import re
from functools import cache
from typing import Any

from pygments.lexer import RegexLexer, words
from pygments.token import (
    Comment,
    Error,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Text,
)

import languages
from kit.lexer import IDENTIFIER

_PUNCTUATION = frozenset("(){};,")


def _rules(name: str) -> dict[str, list[Any]]:
    language = languages.find(name)
    lexer = language.lexer
    operators = sorted(lexer.symbols - _PUNCTUATION, key=len, reverse=True)
    builtins = [*(language.words.keys() - lexer.keywords)]
    hexadecimal = "0x[0-9A-Fa-f][0-9A-Fa-f_]*|" * lexer.has_hexadecimal
    root = [
        (r"[ \t\r\n]+", Text.Whitespace),
        (r"//[^\n]*", Comment.Single),
        (r"/\*", Comment.Multiline, "comment"),
        (words(("true", "false"), suffix=r"\b"), Keyword.Constant),
        (words(sorted(lexer.keywords), suffix=r"\b"), Keyword),
        *[(words(builtins, suffix=r"\b"), Name.Builtin)] * bool(builtins),
        (IDENTIFIER.pattern, Name),
        (rf"(?:{hexadecimal}[0-9][0-9_]*)\b", Number.Integer),
        (r"[0-9]\w*", Error),
        *[(r'"(?:\\.|[^"\\\n])*"?', String)] * lexer.has_strings,
        ("|".join(map(re.escape, operators)), Operator),
        ("|".join(map(re.escape, lexer.symbols & _PUNCTUATION)), Punctuation),
    ]
    comment = [
        (r"/\*", Comment.Multiline, "#push"),
        (r"\*/", Comment.Multiline, "#pop"),
        (r"[^*/]+|[*/]", Comment.Multiline),
    ]
    return {"root": root, "comment": comment}


@cache
def lexer_for(name: str) -> type[RegexLexer]:
    members = {
        "__doc__": f"For {name}.",
        "__module__": __name__,
        "name": name,
        "aliases": [name],
        "filenames": [f"*.{name}"],
        "tokens": _rules(name),
    }
    return type(f"{name.title()}Lexer", (RegexLexer,), members)


def __getattr__(attribute: str) -> type[RegexLexer]:
    """`ProofliteLexer` and the others, each made when it is first asked for."""
    name = attribute.removesuffix("Lexer").lower()
    if name not in languages.NAMES or not attribute.endswith("Lexer"):
        raise AttributeError(attribute)
    return lexer_for(name)
