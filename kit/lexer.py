"""A lexer that a language configures with its keywords, symbols and kinds of literal."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from kit.budgets import INT_MAX
from kit.diagnostics import DiagnosticError, Span, compile_error
from kit.text import excerpt

MAX_SOURCE_BYTES = 1 << 20
IDENTIFIER = re.compile("[A-Za-z_][A-Za-z0-9_]*")

# A keyword or symbol is its own kind. These four hold a space, so none can collide with them.
NAME, INTEGER, STRING, END = "a name", "an integer", "a string", "the end of the program"

_COMMENT_EDGE = re.compile(r"/\*|\*/")
_DECIMAL = re.compile("[0-9][0-9_]*")
_HEXADECIMAL = re.compile("0x([0-9A-Fa-f][0-9A-Fa-f_]*)")
_STRING_STOP = re.compile('["\\\\\n\ud800-\udfff]')
_ESCAPES = {'"': '"', "\\": "\\", "n": "\n"}


@dataclass(slots=True)
class Token:
    kind: str
    span: Span
    # As written, except that a string's text is its contents, unescaped.
    text: str = ""
    # An integer's value.
    value: int = 0


class Lexer:
    """White space, `//` and nesting `/* */` comments, names and integers are always lexed."""

    def __init__(
        self,
        keywords: Iterable[str],
        symbols: Iterable[str],
        *,
        hexadecimal: bool = True,
        strings: bool = False,
    ) -> None:
        self.keywords = frozenset(keywords)
        self.has_strings, self._hexadecimal = strings, hexadecimal
        longest_first = sorted(symbols, key=len, reverse=True)
        self._pattern = re.compile(
            r"(?:[ \t\r\n]+|//[^\n]*)*+(?:"
            rf"(?P<word>{IDENTIFIER.pattern})"
            r"|(?P<comment>/\*)"
            rf"|(?P<symbol>{'|'.join(map(re.escape, longest_first)) or '(?!)'})"
            r"|(?P<integer>[0-9][A-Za-z0-9_]*)"
            + ('|(?P<string>")' if strings else "")
            + r"|(?P<end>\Z)|(?P<stray>.))"
        )

    def tokenize(self, source: str) -> list[Token]:
        """Every token, then one of kind `END`. Raises at the first lexical error."""
        _refuse_oversized(source)
        tokens: list[Token] = []
        match_at, keywords = self._pattern.match, self.keywords
        position = 0
        while match := match_at(source, position):
            group = match.lastgroup or ""
            text, span = match[group], match.span(group)
            position = span[1]
            if group == "symbol":
                tokens.append(Token(text, span, text))
            elif group == "word":
                tokens.append(Token(text if text in keywords else NAME, span, text))
            elif group == "integer":
                tokens.append(Token(INTEGER, span, text, self._integer(text, span)))
            elif group == "comment":
                position = comment_end(source, span[0])
                if not position:
                    hint = "each `/*` needs its own `*/`"
                    raise compile_error("E0002", "this comment is never closed", span, hint)
            elif group == "string":
                tokens.append(_string(source, span[0]))
                position = tokens[-1].span[1]
            elif group == "stray":
                raise _stray(source, span[0])
            else:
                break
        tokens.append(Token(END, (len(source), len(source))))
        return tokens

    def _integer(self, text: str, span: Span) -> int:
        if _DECIMAL.fullmatch(text):
            digits, base = text, 10
        elif self._hexadecimal and (hexadecimal := _HEXADECIMAL.fullmatch(text)):
            digits, base = hexadecimal[1], 16
        else:
            raise compile_error("E0003", f"`{excerpt(text)}` is not a valid integer", span)
        # Twenty digits already overflow, and converting thousands would be slow.
        value = int(digits.replace("_", "").lstrip("0")[:20] or "0", base)
        if value > INT_MAX:
            raise compile_error("E0003", f"this integer is above the largest, {INT_MAX}", span)
        return value


def _refuse_oversized(source: str) -> None:
    if len(source[: MAX_SOURCE_BYTES + 1].encode(errors="surrogatepass")) > MAX_SOURCE_BYTES:
        raise compile_error("E0006", "the source is larger than the limit of 1 MiB")


def _stray(source: str, offset: int) -> DiagnosticError:
    character = source[offset]
    shown = f"`{character}`" if character.isprintable() else f"U+{ord(character):04X}"
    return compile_error("E0001", f"unexpected character {shown}", (offset, offset + 1))


def comment_end(source: str, start: int) -> int:
    """Just past the comment that opens at `start`, or 0 if it is never closed."""
    depth = 0
    for edge in _COMMENT_EDGE.finditer(source, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return 0


def _string(source: str, start: int) -> Token:
    pieces = []
    position = start + 1
    while (stop := _STRING_STOP.search(source, position)) and stop[0] != "\n":
        at = stop.start()
        pieces.append(source[position:at])
        if stop[0] == '"':
            return Token(STRING, (start, at + 1), "".join(pieces))
        if stop[0] != "\\":
            raise _stray(source, at)
        if at + 1 == len(source):
            break
        if source[at + 1] not in _ESCAPES:
            raise compile_error(
                "E0005", "unknown escape", (at, at + 2), 'the escapes are \\" \\\\ and \\n'
            )
        pieces.append(_ESCAPES[source[at + 1]])
        position = at + 2
    raise compile_error("E0004", "this string is not closed on its line", (start, start + 1))
