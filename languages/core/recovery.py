"""Lets a parse go on after an error, so that every mistake is found at once, and each only once."""

from collections.abc import Callable
from typing import TypeVar

from kit import END, NAME, Diagnostic, DiagnosticError, Parser, Token, guarded
from kit.lexer import FAULTY
from languages.core.hints import syntax_hint
from languages.core.tree import Broken, Statement

Item = TypeVar("Item")
Rule = Callable[[], Statement]

_DECLARERS = ("let", "var", "state")
_NO_START = (")", "%", "<", ">", "<=", ">=", "==", "!=", "&&", "||")


class RecoveringParser(Parser):
    """Statements end with `;` or a block. With no list of `errors`, the first error is raised."""

    # The keywords that begin a statement.
    starters: frozenset[str] = frozenset()

    def __init__(self, source: str, errors: list[Diagnostic] | None = None) -> None:
        super().__init__(source, errors)
        # Names in text that was skipped. It may have declared or used them.
        self.doubtful: set[str] = set()
        # After some errors, an unmatched brace is no news.
        self._braces_are_doubtful = False
        # Until a statement parses again, the rest of a broken one's line may be only its debris.
        self._is_lost = False
        # Declared as variables, so each later use is the same mistake.
        self._misused_keywords: set[str] = set()

    def hint(self, wanted: str) -> str | None:
        known = syntax_hint(wanted, self.previous, self.token, self.peek(), self.lexer.keywords)
        if not known and wanted == "`;`" and self._is_at_boundary():
            return "add a `;` to end the statement before this"
        return known

    def block_rule(self, first: Token, rule: Rule) -> Rule:
        """What reads the blocks of a broken statement that began with `first`."""
        return rule

    def is_past_block(self, rule: Rule) -> bool:
        """Whether this token shows that a block of `rule` lacks its `}`."""
        return False

    def until_end(self, rule: Rule) -> list[Statement]:
        items = []
        while self.token.kind != END:
            if self.token.kind in ("}", "else") and self._braces_are_doubtful:
                self._is_lost = True
                self.advance()
            else:
                items.append(self.attempt(rule, rule))
        return items

    # block = "{" item* "}"
    def block(self, rule: Rule) -> list[Statement]:
        if self.token.kind != "{":
            self._braces_are_doubtful = True
        self.expect("{")
        items = []
        while self.token.kind not in ("}", END):
            if self.errors is not None and self.is_past_block(rule):
                break
            items.append(self.attempt(rule, rule))
        if not self.accept("}") and not (self._braces_are_doubtful and self.token.kind == END):
            self.report(self.unexpected("`}`"))
        return items

    def semicolon(self) -> None:
        if self.token.kind != ";" and self._is_at_boundary():
            self.report(self.unexpected("`;`"))
        else:
            self.expect(";")

    def attempt(self, read: Callable[[], Item], rule: Rule) -> Item | Broken:
        """Reads one statement or declaration, or else reports it and skips it."""
        if self.errors is None:
            return read()
        start, depth = self._position, self._depth
        is_debris = self._is_lost and not self.is_on_new_line() and not self._is_at_statement()
        try:
            item = read()
        except DiagnosticError as error:
            if error.diagnostic.code == "E0102":
                raise
            if not is_debris and self.token.kind not in self._misused_keywords:
                self.report(error)
            if self.previous.kind in _DECLARERS and self.token.kind in self.lexer.keywords:
                self._misused_keywords.add(self.token.kind)
        else:
            self._is_lost = False
            return item
        self._is_lost = True
        self._braces_are_doubtful |= self.token.kind in ("{", "}")
        self._depth = depth
        first = self._tokens[start]
        self.doubtful.update(each.text for each in self._tokens[start : self._position])
        self._skipping = first, self.block_rule(first, rule)
        if self._position == start and first.kind == "}":
            return Broken(self.advance().span, [])
        return self._skip()

    @guarded
    def _skip(self) -> Broken:
        (first, rule), blocks = self._skipping, []
        while self.token.kind not in ("}", END):
            if self.token is not first and self._is_at_new_statement():
                break
            if self.token.kind == "{":
                blocks.append(self.block(rule))
            else:
                skipped = self.advance()
                self.doubtful.add(skipped.text)
                self._braces_are_doubtful |= skipped.kind == FAULTY
                # The head of a `for` has semicolons of its own.
                if skipped.kind != ";" or (first.text == "for" and not self.is_on_new_line()):
                    continue
            if self.token.kind != "else":
                break
        return Broken(self.span_from(first), blocks)

    def _is_at_statement(self) -> bool:
        """Whether a statement, right or wrong, seems to start here."""
        return self.token.kind in self.starters or (
            self.token.kind == NAME
            and self.previous.kind in (";", "{")
            and self.peek().kind not in _NO_START
        )

    def _is_at_new_statement(self) -> bool:
        is_assignment = self.token.kind == NAME and self.peek().kind == "="
        is_start = is_assignment or self.token.kind in self.starters
        return is_start and self.is_on_new_line() and self.previous.kind != "else"

    def _is_at_boundary(self) -> bool:
        kind = self.token.kind
        return kind in ("}", END, *self.starters) or (kind == NAME and self.is_on_new_line())
