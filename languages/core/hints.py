"""What to write instead, for the mistakes that people bring from other languages."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from kit import NAME, Token
from kit.text import excerpt

_LOOP = "write `repeat N { if condition { ... } }`, with N at least the passes that it can take"
_STOP = "keep a flag such as `let done = false;`, and guard the body with `if !done { ... }`"
_FOREIGN_STATEMENTS = {
    "while": f"there is no `while`: {_LOOP}",
    "for": "there is no `for`: write `let i = 0; repeat N { ...; i = i + 1; }`",
    **{word: f"there is no `{word}`: {_LOOP}" for word in ("loop", "do", "until")},
    **{word: f"there is no `{word}`: {_STOP}" for word in ("break", "continue", "return")},
    **dict.fromkeys(("elif", "elseif", "elsif"), "write `else if`"),
    **dict.fromkeys(("var", "const", "int", "bool"), "declare a variable with `let x = 0;`"),
    **dict.fromkeys(("def", "fn", "function"), "there are no functions: write the steps in place"),
    "print": "only prooflite prints: a strategy has `signal`, and an app has `label`",
}
_FOREIGN_OPERATORS = {"and": "&&", "or": "||", "not": "!", "mod": "%", "is": "=="}
_STRAYS = (
    (r"\.(?<=\d\.)(\d+)", "there are no fractions: multiply first, as in `x * {top} / {bottom}`"),
    (r"\.(\d+)", "there are no fractions: multiply first, then divide"),
    (r"[“”„][^“”\"\n]*[“”\"]?", 'curly quotes come from pasting: write plain ones, `"like this"`'),
    (r"['‘’`][^'‘’`\n]*['‘’`]?", 'text stands in plain double quotes, `"like this"`'),  # noqa: RUF001
    (r'"[^"\n]*"?', "only applite has strings; the values here are integers and booleans"),
    (r"#[^\n]*", "a comment starts with `//`"),
    (r"&", "write `&&` for and; there are no operators on bits"),
    (r"\|", "write `||` for or; there are no operators on bits"),
    (r"\^", "there is no power operator: multiply in a `repeat`"),
    (r"\[[^\]\n]*\]?", "there are no lists or indexes"),
    (r"\?[^;\n]*", "there is no `? :`; write `if c { ... } else { ... }`"),
    (r":", "a block stands in braces, `{ ... }`"),
    (r",", "write a large number as `1_000`, and join text with `+`"),
    (r"[\u00a0\u2000-\u200b\u202f\u3000\ufeff]+", "this is not a plain space: type it again"),
    (r"[\u2010-\u2015\u2212]", "write a plain minus, `-`"),
    (r"\u00d7", "write `*`"),
    (r"[≤≥≠]", "write `<=`, `>=` or `!=`"),
    (r"[^\x00-\x7f]\w*", "names use only A to Z, digits and `_`"),
)
_STRAY_PATTERNS = [(re.compile(pattern), hint) for pattern, hint in _STRAYS]


def stray_hint(source: str, offset: int) -> tuple[str | None, int]:
    for pattern, hint in _STRAY_PATTERNS:
        if found := pattern.match(source, offset):
            if "{top}" in hint:
                whole = re.findall(r"\d+", source[max(0, offset - 9) : offset])[-1]
                fraction = found[1][:9]
                hint = hint.format(top=int(whole + fraction), bottom=10 ** len(fraction))
            return hint, found.end()
    return None, offset + 1


def nearest(word: str, known: Iterable[str]) -> str | None:
    """A suggestion for a misspelt word."""
    by_lower_case = {each.lower(): each for each in known if each != word}
    matches = get_close_matches(word.lower()[:40], by_lower_case, 1, 0.65)
    return f"did you mean `{excerpt(by_lower_case[matches[0]])}`?" if matches else None


def syntax_hint(
    wanted: str, previous: Token, token: Token, following: Token, keywords: Collection[str]
) -> str | None:
    """For `token`, which stands where `wanted` should."""
    name = excerpt(previous.text) if previous.kind == NAME else "x"
    pair, leading = token.kind + following.kind, previous.kind + token.kind
    if wanted == "`=`" and previous.text in _FOREIGN_STATEMENTS:
        return _FOREIGN_STATEMENTS[previous.text]
    for word in (token.text, previous.text):
        if operator := _FOREIGN_OPERATORS.get(word.lower()):
            return f"write `{operator}` for `{word}`"
    if pair in ("+=", "-=", "*=", "/=", "%="):
        return f"there is no `{pair}`: write `{name} = {name} {token.kind} ...;`"
    for doubled in {pair, leading} & {"++", "--"}:
        return f"there is no `{doubled}`: write `{name} = {name} {doubled[0]} 1;`"
    if token.kind in keywords and (wanted == NAME or following.kind == "="):
        return f"`{token.text}` is a keyword: choose another name, such as `{token.text}_1`"
    if wanted == "`=`" and previous.kind == NAME:
        return nearest(previous.text, keywords)
    return {
        "};": "no `;` follows a `}`: remove it",
        ";;": "remove the second `;`",
        "**": "there is no `**`: multiply in a `repeat`",
        "===": "write `==`",
        "!==": "write `!=`",
        "<>": "write `!=`",
    }.get(leading) or {
        ("`{`", "="): "`=` assigns; write `==` to compare",
        ("`)`", "="): "`=` assigns; write `==` to compare",
        ("`)`", ","): "give one value at a time",
        ("`;`", ","): "give one value at a time, and write a large number as `1_000`",
    }.get((wanted, token.kind))
