"""A lexer that a language configures with its keywords, symbols and kinds of literal."""

import re
import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from kit.budgets import INT_MAX
from kit.diagnostics import MAX_FINDINGS, Diagnostic, DiagnosticError, Span
from kit.text import excerpt

MAX_SOURCE_BYTES = 1 << 20
IDENTIFIER = re.compile("[A-Za-z_][A-Za-z0-9_]*")

# A keyword or symbol is its own kind. These hold a space, so none can collide with them.
NAME, INTEGER, STRING, END = "a name", "an integer", "a string", "the end of the program"
# Stands for text that has been reported, so that a parser need not report it again.
FAULTY = "faulty text"

_NAME_STARTS, _DIGITS = frozenset(string.ascii_letters + "_"), frozenset(string.digits)
_GAP = r"[ \t\r\n]*+(?://[^\n]*+[ \t\r\n]*+)*+"
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_DECIMAL = re.compile("[0-9][0-9_]*")
_HEXADECIMAL = re.compile("0x([0-9A-Fa-f][0-9A-Fa-f_]*)")
_STRING_STOP = re.compile('["\\\\\n\ud800-\udfff]')
_ESCAPES = {'"': '"', "\\": "\\", "n": "\n"}

# Given the source and the offset of a stray character: what to write instead, if that is known,
# and where the mistake ends.
StrayHint = Callable[[str, int], tuple[str | None, int]]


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
        stray_hint: StrayHint = lambda _source, offset: (None, offset + 1),
    ) -> None:
        self.keywords, self.symbols = frozenset(keywords), frozenset(symbols)
        self.has_strings, self.has_hexadecimal, self.stray_hint = strings, hexadecimal, stray_hint
        self._fixed = self.keywords | self.symbols
        longer = sorted((each for each in self.symbols if len(each) > 1), key=len, reverse=True)
        forms = "[A-Za-z0-9_]+", r"/\*", *map(re.escape, longer), ".", r"\Z"
        self._pattern = re.compile(f"({_GAP})({'|'.join(forms)})")

    def tokenize(self, source: str, errors: list[Diagnostic] | None = None) -> list[Token]:
        """Every token, then one of kind `END`.

        Raises at the first lexical error, unless there is a list of `errors` to add them to.
        """
        if len(source[: MAX_SOURCE_BYTES + 1].encode(errors="surrogatepass")) > MAX_SOURCE_BYTES:
            raise DiagnosticError(
                Diagnostic("E0006", "the source is larger than the limit of 1 MiB")
            )
        tokens: list[Token] = []
        fixed, end = self._fixed, 0
        pieces: Iterable[tuple[str, ...]] = self._pattern.findall(source)
        while True:
            for gap, text in pieces:
                start = end + len(gap)
                end = start + len(text)
                if text in fixed:
                    tokens.append(Token(text, (start, end), text))
                elif not text:
                    tokens.append(Token(END, (end, end)))
                    return tokens
                elif text[0] in _NAME_STARTS:
                    tokens.append(Token(NAME, (start, end), text))
                elif text[0] in _DIGITS and len(text) < 19 and text.isdigit():
                    tokens.append(Token(INTEGER, (start, end), text, int(text)))
                else:
                    break
            end = _Rarities(self, source, tokens, errors).read(text, (start, end))
            # Slower than `findall`, but it does not read to the end again after each rarity.
            pieces = map(re.Match.groups, self._pattern.finditer(source, end))


@dataclass
class _Rarities:
    """Reads what the quick path leaves: comments, strings, long integers and mistakes."""

    lexer: Lexer
    source: str
    tokens: list[Token]
    errors: list[Diagnostic] | None

    def read(self, text: str, span: Span) -> int:
        """Gives where to go on from."""
        if text == "/*":
            if end := comment_end(self.source, span[0]):
                return end
            self._report("E0002", "this comment is never closed", span, "each `/*` needs its `*/`")
            return self._add(FAULTY, span[0], len(self.source))
        if text[0] in _DIGITS:
            return self._integer(text, span)
        if text == '"' and self.lexer.has_strings:
            return self._string(span[0])
        return self._add(FAULTY, span[0], self._stray(span[0]))

    def _integer(self, text: str, span: Span) -> int:
        hexadecimal = _HEXADECIMAL.fullmatch(text) if self.lexer.has_hexadecimal else None
        if hexadecimal or _DECIMAL.fullmatch(text):
            digits, base = (hexadecimal[1], 16) if hexadecimal else (text, 10)
            # Twenty digits already overflow, and converting thousands would be slow.
            value = int(digits.replace("_", "").lstrip("0")[:20] or "0", base)
            if value <= INT_MAX:
                return self._add(INTEGER, *span, text, value)
            self._report("E0003", f"this integer is above the largest, {INT_MAX}", span)
        else:
            self._report("E0003", f"`{excerpt(text)}` is not a valid integer", span)
        return self._add(FAULTY, *span)

    def _string(self, start: int) -> int:
        source, pieces, position = self.source, [], start + 1
        while (stop := _STRING_STOP.search(source, position)) and stop[0] != "\n":
            at = stop.start()
            pieces.append(source[position:at])
            position = at + 1
            if stop[0] == '"':
                return self._add(STRING, start, position, "".join(pieces))
            if stop[0] != "\\":
                self._stray(at)
            elif source[position : at + 2] in _ESCAPES:
                pieces.append(_ESCAPES[source[position]])
                position += 1
            elif position < len(source):
                escapes = 'the escapes are \\" \\\\ and \\n'
                self._report("E0005", "unknown escape", (at, at + 2), escapes)
        self._report("E0004", "this string is not closed on its line", (start, start + 1))
        return self._add(FAULTY, start, stop.start() if stop else len(source))

    def _stray(self, offset: int) -> int:
        character, (hint, end) = self.source[offset], self.lexer.stray_hint(self.source, offset)
        shown = f"`{character}`" if character.isprintable() else f"U+{ord(character):04X}"
        self._report("E0001", f"unexpected character {shown}", (offset, offset + 1), hint)
        return end

    def _add(self, kind: str, start: int, end: int, text: str = "", value: int = 0) -> int:
        self.tokens.append(Token(kind, (start, end), text, value))
        return end

    def _report(self, code: str, message: str, span: Span, hint: str | None = None) -> None:
        error = Diagnostic(code, message, span, help=hint)
        if self.errors is None or len(self.errors) >= MAX_FINDINGS:
            raise DiagnosticError(error)
        self.errors.append(error)


def comment_end(source: str, start: int) -> int:
    """Just past the comment that opens at `start`, or 0 if it is never closed."""
    depth = 0
    for edge in _COMMENT_EDGE.finditer(source, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return 0
