"""Makes untrusted text safe to put on a terminal."""

import re

# Controls other than tab and LF, line separators, direction overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with each character that a terminal would obey replaced by one that it shows."""
    return _UNSAFE.sub(_stand_in, text)


def excerpt(text: str, limit: int = 40) -> str:
    """The start of `text`, on one line, for quoting in a message."""
    shown = printable(text[:limit]).replace("\n", "␊")
    return shown + "…" if len(text) > limit else shown


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"
