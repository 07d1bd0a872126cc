"""The parser harness: a token cursor and the depth guard.

A parse starts at `Parser.parse`. Rules recurse through `@guarded`, and operators chain through
`Parser.operators`; both count against one limit, so no text can exhaust the stack.
"""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Self, TypeVar

from kit.diagnostics import MAX_FINDINGS, Diagnostic, DiagnosticError, Span, compile_error
from kit.lexer import END, FAULTY, INTEGER, NAME, STRING, Lexer, Token
from kit.text import excerpt

MAX_DEPTH = 96

Node = TypeVar("Node")
AnyParser = TypeVar("AnyParser", bound="Parser")


class Parser:
    """Subclass it, set `lexer`, and write one method for each grammar rule."""

    lexer: Lexer

    def __init__(self, source: str, errors: list[Diagnostic] | None = None) -> None:
        """With a list of `errors`, the lexer and `report` add to it instead of raising."""
        self.source, self.errors = source, errors
        self._tokens = self.lexer.tokenize(source, errors)
        self._position = 0
        self._depth = 0
        self.token = self._tokens[0]

    def parse(self, rule: Callable[[Self], Node]) -> Node:
        """Applies `rule` to the whole source."""
        try:
            tree = rule(self)
        except RecursionError:
            # A grammar that forgot `@guarded` still gives a diagnostic.
            raise self._too_deep() from None
        self.expect(END)
        return tree

    def report(self, error: DiagnosticError) -> None:
        """For an error that the parse can go on from."""
        if self.errors is None or len(self.errors) >= MAX_FINDINGS:
            raise error
        found = error.diagnostic
        is_repeat = bool(self.errors) and self.errors[-1].span == found.span
        if not (is_repeat or (self.token.kind == FAULTY and found.span == self.token.span)):
            self.errors.append(found)

    def hint(self, wanted: str) -> str | None:
        """What to write instead of the current token."""
        return None

    @property
    def previous(self) -> Token:
        return self._tokens[self._position - 1]

    def is_on_new_line(self) -> bool:
        return self.source.find("\n", self.previous.span[1], self.token.span[0]) >= 0

    def peek(self) -> Token:
        """The token after the current one."""
        return self._tokens[min(self._position + 1, len(self._tokens) - 1)]

    def advance(self) -> Token:
        token = self.token
        if token.kind != END:
            self._position += 1
            self.token = self._tokens[self._position]
        return token

    def accept(self, kind: str) -> Token | None:
        return self.advance() if self.token.kind == kind else None

    def expect(self, kind: str) -> Token:
        if self.token.kind != kind:
            raise self.unexpected(kind if kind in (NAME, INTEGER, STRING, END) else f"`{kind}`")
        return self.advance()

    def unexpected(self, wanted: str) -> DiagnosticError:
        token = self.token
        found = token.kind if token.kind in (STRING, END) else f"`{excerpt(token.text)}`"
        return compile_error(
            "E0101", f"expected {wanted}, found {found}", token.span, self.hint(wanted)
        )

    def span_from(self, first: Token) -> Span:
        """From `first` to the last token that was consumed."""
        return first.span[0], self._tokens[self._position - 1].span[1]

    def operators(
        self,
        precedence: Mapping[str, int],
        operand: Callable[[], Node],
        combine: Callable[[Token, Node, Node], Node],
        above: int = 0,
    ) -> Node:
        """Left-associative binary operators. A higher precedence (from 1) binds tighter.

        Each operator holds one level of depth until its chain ends. A chain inside parentheses
        has ended before the next begins, so walk the left side of the result with a loop.
        """
        left = operand()
        if self.token.kind not in precedence:
            return left
        base, chain = self._depth, 0
        while (level := precedence.get(self.token.kind, 0)) > above:
            if level != chain:
                self._depth, chain = base, level
            self._depth += 1
            if self._depth > MAX_DEPTH:
                raise self._too_deep()
            operator = self.advance()
            left = combine(operator, left, self.operators(precedence, operand, combine, level))
        self._depth = base
        return left

    def _too_deep(self) -> DiagnosticError:
        return compile_error(
            "E0102",
            f"this nests deeper than the limit of {MAX_DEPTH}",
            self.token.span,
            "each operator in a chain counts as a level; split it into smaller steps",
        )


def guarded(rule: Callable[[AnyParser], Node]) -> Callable[[AnyParser], Node]:
    """Marks a rule that holds one level of depth while it runs."""

    @wraps(rule)
    def counted(parser: AnyParser) -> Node:
        parser._depth += 1
        if parser._depth > MAX_DEPTH:
            raise parser._too_deep()
        node = rule(parser)
        parser._depth -= 1
        return node

    return counted
