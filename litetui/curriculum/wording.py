"""Turns a filled spec template into one of its wordings, as one of many people might type it."""

import re
from collections.abc import Callable
from random import Random

from litetui.curriculum.toolbox import word

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")
_SENTENCES = re.compile(r"<<((?:(?!<<).)*?)>>")
_ITEMS = re.compile(r"\[\[((?:(?!\[\[).)*?)\]\]")
# What a program must show exactly, and so what no change of case or spelling may touch.
_EXACT = re.compile(r'("[^"]*"|`[^`]*`)')
_SENTENCE_START = re.compile(
    r"(^|(?<!\.\w)(?<!\.\.)(?:[.?]|(?<=[a-z]{2})!) )([a-z])(?=[a-z]+[ ,']|[ '][a-z]{3})"
)
_COUNT_IN_PROSE = re.compile(r"(?<=[a-z]{2} )\d{1,2}(?=[ -][a-z]{2}|[.?]?$|[.?] )")


def worded(template: str, random: Random) -> str:
    text = template
    while (chosen := _ALTERNATIVES.sub(lambda m: random.choice(m[1].split("|")), text)) != text:
        text = chosen
    text = _ITEMS.sub(lambda found: _listed(_shuffled(found[1], random)), text)
    text = _SENTENCES.sub(lambda found: " ".join(_shuffled(found[1], random)), text)
    text = _outside_quotes(text.strip(), lambda prose: re.sub(r"\s+", " ", prose))
    text = _outside_quotes(text, lambda prose: re.sub(r" (?=[,;?]|\.(?![.\d]))", "", prose))
    if random.random() < 0.12:
        text = _outside_quotes(text, lambda p: _COUNT_IN_PROSE.sub(lambda m: word(int(m[0])), p))
    text = _outside_quotes(text, str.lower) if random.random() < 0.25 else _capitalised(text)
    if random.random() < 0.3:
        text = text.removesuffix(".")
    if random.random() < 0.12 and "'" not in text:
        text = text.replace('"', "'")
    return text.replace("`", "")


def _shuffled(clauses: str, random: Random) -> list[str]:
    parts = [part.strip() for part in clauses.split("~") if part.strip()]
    return random.sample(parts, len(parts))


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def _outside_quotes(text: str, change: Callable[[str], str]) -> str:
    parts = _EXACT.split(text)
    return "".join(part if index % 2 else change(part) for index, part in enumerate(parts))


def _capitalised(text: str) -> str:
    # The marker keeps a piece that follows a quotation from passing for a new sentence.
    marked = _EXACT.sub(lambda found: found[0] + "\0", text)
    raised = _outside_quotes(
        marked, lambda p: _SENTENCE_START.sub(lambda m: m[1] + m[2].upper(), p)
    )
    return raised.replace("\0", "")
