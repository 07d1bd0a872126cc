"""Finds the labels, numbers and indicators that a spec names and a program leaves out.

It goes by the words alone, so it errs on the side of finding nothing.
"""

import re

from kit import INTEGER, STRING
from languages.record import Language

_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”|(?<!\w)\'([^\']+)\'(?!\w)')
# Examples and runs of numbers show a pattern, which a right program need not spell out.
_ILLUSTRATION = re.compile(
    r"(?:\b(?:e\.g\.|for example|for instance|like|such as|so)\b)[^.;?!]*"
    r"|\d+(?:\s*(?:,|\+|\*|-|and)\s+\d+|[+*]\d+){2,}(?:[\s,+*]*\.\.\.)?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\w.:])(\d{1,3}(?:,\d{3})+|\d{1,18})(?![\d:]|\.\d)")
# Smaller numbers are as often grammar ("2 bars in a row") as they are values.
_SMALLEST_THAT_COUNTS = 4


def omissions(language: Language, spec: str, source: str) -> tuple[str, ...]:
    """`source` must lex."""
    tokens = language.lexer.tokenize(source)
    texts = "\n".join(token.text for token in tokens if token.kind == STRING)
    written = {token.value for token in tokens if token.kind == INTEGER}
    written |= {int(digits) for digits in re.findall(r"\d{1,18}", texts)}
    names = {token.text for token in tokens if token.kind != STRING}

    quotations = ["".join(groups) for groups in _QUOTED.findall(spec)]
    prose = _ILLUSTRATION.sub(" ", _QUOTED.sub(" ", spec))
    numbers = [int(found.replace(",", "")) for found in _NUMBER.findall(prose)]
    missing = [
        *(
            f'"{text}"'
            for text in quotations
            if language.lexer.has_strings and not _shows(texts, text)
        ),
        *(
            str(n)
            for n in numbers
            if n >= _SMALLEST_THAT_COUNTS and not written & _forms(n, numbers)
        ),
        *(
            builtin
            for builtin, pattern in language.spec_terms.items()
            if builtin not in names and re.search(pattern, spec, re.IGNORECASE)
        ),
    ]
    return tuple(dict.fromkeys(missing))


def _shows(texts: str, quotation: str) -> bool:
    """Any one word will do, since the rest may be a placeholder or an example's value."""
    words = re.findall(r"[^\W\d]{2,}", quotation)
    if not words:
        return bool(re.search(r"\w", quotation)) or quotation.strip() in texts
    return any(word in texts for word in words)


def _forms(number: int, others: list[int]) -> set[int]:
    """The ways that a right program might hold `number`: as a bound, a percentage or a count."""
    counts = {
        abs(number - other) + extra for other in others for extra in (0, 1) if other != number
    }
    return {
        number - 1,
        number,
        number + 1,
        number * 10,
        number * 100,
        100 - number,
        100 + number,
    } | counts
