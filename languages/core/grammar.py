"""Expressions, and the four statements that every language has."""

from collections.abc import Callable

from kit import END, INTEGER, NAME, STRING, Token, guarded
from languages.core.recovery import RecoveringParser
from languages.core.tree import (
    Assign,
    Binary,
    Call,
    Expression,
    If,
    Let,
    Literal,
    Name,
    Repeat,
    Statement,
    Unary,
    Value,
)

LOGICAL = ("||", "&&")
EQUALITY = ("==", "!=")
ORDERING = ("<", "<=", ">", ">=")

_LOOSEST_FIRST = (("||",), ("&&",), EQUALITY, ORDERING, ("+", "-"), ("*", "/", "%"))
PRECEDENCE = {
    operator: level for level, operators in enumerate(_LOOSEST_FIRST, 1) for operator in operators
}
WORDS = {
    "let": "let x = 1;  a new variable, until its block ends",
    "if": "if a > b { ... }  the condition must be a boolean",
    "else": "else { ... }  or else if c { ... }",
    "repeat": "repeat n { ... }  the only loop; n is read once",
    "true": "true  a boolean",
    "false": "false  a boolean",
}
KEYWORDS = tuple(WORDS)
STARTERS = frozenset(("let", "if", "repeat"))
SYMBOLS = (*PRECEDENCE, "!", "=", ";", "(", ")", "{", "}")


class CoreParser(RecoveringParser):
    """A language overrides `own_statement` and `named` to add statements and calls."""

    def program(self) -> object:
        raise NotImplementedError

    def own_statement(self) -> Statement:
        raise self.unexpected("a statement")

    def named(self, name: Name) -> Expression:
        """What follows a name in an expression."""
        return name

    # statement = "let" name "=" expression ";" | name "=" expression ";"
    #           | "repeat" expression block | conditional | own_statement
    @guarded
    def statement(self) -> Statement:
        first = self.token
        if first.kind == "if":
            return self.conditional(self.statement)
        if first.kind == "repeat":
            self.advance()
            count, body = self.expression(), self.block(self.statement)
            return Repeat(self.span_from(first), count, body)
        if first.kind == "let":
            self.advance()
            target = self.writable(self.name())
            self.expect("=")
            value = self.terminated()
            return Let(self.span_from(first), target, value)
        if first.kind == NAME:
            target = self.name()
            self.expect("=")
            self.writable(target)
            value = self.terminated()
            return Assign(self.span_from(first), target, value)
        return self.own_statement()

    # conditional = "if" expression block ("else" "if" expression block)* ("else" block)?
    def conditional(self, item: Callable[[], Statement]) -> If:
        first = self.expect("if")
        arms = [(self.expression(), self.block(item))]
        otherwise: list[Statement] = []
        while self.accept("else"):
            if not self.accept("if"):
                otherwise = self.block(item)
                break
            arms.append((self.expression(), self.block(item)))
        return If(self.span_from(first), arms, otherwise)

    def name(self) -> Name:
        token = self.expect(NAME)
        return Name(token.span, token.text)

    def writable(self, name: Name) -> Name:
        """Raises if the language reserves `name`."""
        return name

    # terminated = expression ";"
    def terminated(self) -> Expression:
        value = self.expression()
        self.semicolon()
        return value

    # expression = operand (operator operand)*
    @guarded
    def expression(self) -> Expression:
        return self.operators(PRECEDENCE, self.operand, _binary)

    # operand = ("-" | "!") operand | literal | name | "(" expression ")"
    @guarded
    def operand(self) -> Expression:
        first = self.token
        if first.kind == NAME:
            self.advance()
            return self.named(Name(first.span, first.text))
        if first.kind == INTEGER:
            return Literal(first.span, self.advance().value)
        if (value := self.literal()) is not None:
            return Literal(first.span, value)
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            inner.span = self.span_from(first)
            return inner
        if self.accept("-") or self.accept("!"):
            operand = self.operand()
            return Unary(self.span_from(first), first.kind, operand)
        raise self.unexpected("an expression")

    # literal = integer | "true" | "false" | string
    def literal(self) -> Value | None:
        kind = self.token.kind
        if kind == INTEGER:
            return self.advance().value
        if kind in ("true", "false"):
            return self.advance().kind == "true"
        return self.advance().text if kind == STRING else None

    # initial_value = "-" integer | literal
    def initial_value(self) -> Literal | None:
        first = self.token
        value = -self.expect(INTEGER).value if self.accept("-") else self.literal()
        return None if value is None else Literal(self.span_from(first), value)

    # call = name "(" (argument ("," expression)*)? ")"
    def call(self, function: Name, first_argument: Callable[[], Expression]) -> Call:
        self.expect("(")
        arguments = []
        if self.token.kind != ")":
            arguments.append(first_argument())
            while self.accept(","):
                arguments.append(self.expression())
        return Call((function.span[0], self.expect(")").span[1]), function, arguments)

    # entry = expression ";"? | statement*
    def entry(self) -> Expression | list[Statement]:
        """One line of a REPL."""
        first = self.token.kind
        is_keyword = first in self.lexer.keywords and first not in ("true", "false")
        if first == END or is_keyword or self.peek().kind == "=":
            return self.until_end(self.statement)
        value = self.expression()
        self.accept(";")
        return value


def _binary(operator: Token, left: Expression, right: Expression) -> Expression:
    return Binary((left.span[0], right.span[1]), operator.kind, left, right)
