"""The one layout for all the languages. It moves only white space, so meaning cannot change."""

import re
from dataclasses import dataclass

from kit import END, INTEGER, NAME, STRING, Lexer, Token
from kit.lexer import comment_end

WIDTH = 80
INDENT = "  "
_ENDS_OPERAND = (NAME, INTEGER, STRING, "true", "false", ")")
_COMMENT = re.compile(r"//[^\n]*|/\*")


@dataclass
class _Piece:
    """A token or a comment, and how many line breaks stood before it."""

    kind: str
    text: str
    breaks: int

    @property
    def is_comment(self) -> bool:
        return self.kind in ("//", "/*")


def layout(source: str, lexer: Lexer) -> str:
    """`source` must parse. Its comments, its line endings and single blank lines are kept."""
    ending = "\r\n" if "\r\n" in source else "\n"
    source = re.sub("\r+\n", "\n", source)
    return _Writer(_pieces(source, lexer.tokenize(source))).text().replace("\n", ending)


def _pieces(source: str, tokens: list[Token]) -> list[_Piece]:
    pieces, position = [], 0
    for token in tokens:
        start, end = token.span
        while found := _COMMENT.search(source, position, start):
            stop = comment_end(source, found.start()) if found[0] == "/*" else found.end()
            text, breaks = source[found.start() : stop], source.count("\n", position, found.start())
            pieces.append(_Piece(text[:2], text.rstrip(), breaks))
            position = stop
        pieces.append(_Piece(token.kind, source[start:end], source.count("\n", position, start)))
        position = end
    return pieces


class _Writer:
    def __init__(self, pieces: list[_Piece]) -> None:
        self._pieces = pieces
        self._lines: list[list[str]] = []
        self._depth = 0
        self._previous = _Piece(";", "", 0)
        self._last_token = self._previous
        # Whether the last token is a prefix operator or `(`, which no space follows.
        self._is_clinging = False
        # The index of the piece that ends a statement which fits on one line.
        self._inline_until = -1

    def text(self) -> str:
        for index, piece in enumerate(self._pieces[:-1]):
            self._depth -= piece.kind == "}"
            self._write(index, piece)
            self._depth += piece.kind == "{"
            self._previous = piece
            if not piece.is_comment:
                self._is_clinging, self._last_token = _clings(piece, self._last_token), piece
        return "".join("".join(line) + "\n" for line in self._lines)

    def _write(self, index: int, piece: _Piece) -> None:
        last, previous = self._last_token.kind, self._previous
        is_between = last in (";", "{", "}")
        if index <= self._inline_until:
            self._append(piece)
        elif is_between and self._starts_line(piece):
            if piece.breaks > 1 and self._lines and last != "{" and piece.kind != "}":
                self._lines.append([])
            self._lines.append([INDENT * self._depth, piece.text])
            if not piece.is_comment and piece.kind not in ("}", "else"):
                self._inline_until = self._one_line_statement(index)
        elif previous.kind == "//" or (piece.breaks and self._keeps_break(piece)):
            self._lines.append([INDENT * (self._depth + 2), piece.text])
        else:
            self._append(piece)

    def _starts_line(self, piece: _Piece) -> bool:
        if piece.is_comment:
            return bool(piece.breaks) or not self._lines
        joins = piece.kind == "else" or (piece.kind, self._last_token.kind) == ("}", "{")
        return self._previous.is_comment or not joins

    def _keeps_break(self, piece: _Piece) -> bool:
        """A long expression stays broken where its author broke it."""
        return piece.is_comment or piece.kind not in (";", "{", "else", "if")

    def _append(self, piece: _Piece) -> None:
        is_tight = _is_tight(self._last_token, piece, self._is_clinging)
        self._lines[-1] += ["" if is_tight and not self._previous.is_comment else " ", piece.text]

    def _one_line_statement(self, first: int) -> int:
        """Where the statement at `first` ends, if it fits and no block has two statements."""
        width, depth, statements = len(INDENT) * self._depth - 1, 0, 0
        last, is_clinging = self._last_token, False
        for index in range(first, len(self._pieces)):
            piece = self._pieces[index]
            width += len(piece.text) + (not _is_tight(last, piece, is_clinging))
            is_clinging, last = _clings(piece, last), piece
            depth += (piece.kind == "{") - (piece.kind == "}")
            statements = 0 if piece.kind == "{" else statements + (piece.kind == ";")
            if piece.is_comment or piece.kind == END or width > WIDTH or max(depth, statements) > 1:
                return -1
            if depth == 0 and piece.kind in (";", "}") and self._pieces[index + 1].kind != "else":
                return index
        return -1


def _clings(piece: _Piece, last: _Piece) -> bool:
    return piece.kind in ("(", "!") or (piece.kind == "-" and last.kind not in _ENDS_OPERAND)


def _is_tight(last: _Piece, piece: _Piece, is_clinging: bool) -> bool:
    if piece.is_comment:
        return False
    pair = last.kind, piece.kind
    return is_clinging or piece.kind in (";", ",", ")") or pair in ((NAME, "("), ("{", "}"))
