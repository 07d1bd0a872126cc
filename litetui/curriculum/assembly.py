"""Makes one tidy program of a family's text, in which parts declare what they need in place."""

import re

import languages
from languages.core.tree import Call, Literal, find_all
from languages.stratlite.builtins import MAX_LOOKBACK
from languages.stratlite.grammar import parse

_DECLARATION = re.compile(r'\b(?:var|state) \w+ = (?:"(?:\\.|[^"\\])*"|[^;"]+);')
_LOOKBACK = re.compile(r"\blookback (\d+);")


def assemble(language: str, text: str) -> str:
    """Declarations move to the top, once each, and a strategy gets the lookback that it needs."""
    declarations = dict.fromkeys(_DECLARATION.findall(text))
    program = " ".join([*declarations, *_DECLARATION.sub("", text).split("\n")])
    if language == "stratlite":
        reaches = [int(bars) for bars in _LOOKBACK.findall(program)]
        program = _LOOKBACK.sub("", program)
        for call in find_all(parse(f"lookback {MAX_LOOKBACK}; {program}"), Call):
            reaches += [int(each.value) for each in call.arguments if isinstance(each, Literal)]
        program = f"lookback {max(reaches, default=0)}; {program}"
    return languages.find(language).format(program).rstrip()
