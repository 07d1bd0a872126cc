"""Makes one tidy program of a family's text, in which parts declare what they need in place."""

import re

import languages

_DECLARATION = re.compile(r'\b(?:var|state) \w+ = (?:"(?:\\.|[^"\\])*"|[^;"]+);')
_LOOKBACK = re.compile(r"\blookback (\d+);")


def assemble(language: str, text: str) -> str:
    """Declarations move to the top, once each, and a strategy gets the lookback that it needs."""
    declarations = dict.fromkeys(_DECLARATION.findall(text))
    program = " ".join([*declarations, *_DECLARATION.sub("", text).split("\n")])
    if language == "stratlite":
        reaches = [int(bars) for bars in _LOOKBACK.findall(program)]
        program = f"lookback {max(reaches, default=0)}; {_LOOKBACK.sub('', program)}"
    record = languages.find(language)
    return record.format(record.mend(program)).rstrip()
