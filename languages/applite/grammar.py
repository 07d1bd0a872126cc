"""applite adds strings, `state` and widgets to the core."""

from dataclasses import dataclass, field
from functools import lru_cache

from kit import STRING, Lexer, guarded
from languages.core.grammar import KEYWORDS, SYMBOLS, CoreParser
from languages.core.tree import Declaration, Expression, Literal, Name, Statement

LEXER = Lexer(
    (*KEYWORDS, "state", "label", "button", "input", "row", "col"),
    SYMBOLS,
    hexadecimal=False,
    strings=True,
)


@dataclass(slots=True)
class LabelWidget(Statement):
    value: Expression


@dataclass(slots=True)
class ButtonWidget(Statement):
    caption: Literal
    number: int
    handler: list[Statement]


@dataclass(slots=True)
class InputWidget(Statement):
    state: Name


@dataclass(slots=True)
class BoxWidget(Statement):
    direction: str
    children: list[Statement]


@dataclass(slots=True)
class AppTree:
    states: list[Declaration]
    widgets: list[Statement]
    # These stand among the widgets too.
    buttons: list[ButtonWidget] = field(compare=False)


class AppParser(CoreParser):
    lexer = LEXER

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self._buttons: list[ButtonWidget] = []

    # program = ("state" name "=" initial_value ";")* widget*
    def program(self) -> AppTree:
        states = []
        while self.accept("state"):
            name = self.name()
            self.expect("=")
            initial = self.initial_value()
            if initial is None:
                raise self.unexpected("an integer, a string, `true` or `false`")
            states.append(Declaration(name, initial))
            self.expect(";")
        return AppTree(states, self.until_end(self.widget), self._buttons)

    # widget = "label" expression ";" | "button" string block | "input" name ";"
    #        | ("row" | "col") block | conditional
    @guarded
    def widget(self) -> Statement:
        first = self.token
        if first.kind == "if":
            return self.conditional(self.widget)
        if self.accept("label"):
            value = self.terminated()
            return LabelWidget(self.span_from(first), value)
        if self.accept("button"):
            token = self.expect(STRING)
            caption, handler = Literal(token.span, token.text), self.block(self.statement)
            button = ButtonWidget(self.span_from(first), caption, len(self._buttons), handler)
            self._buttons.append(button)
            return button
        if self.accept("input"):
            state = self.name()
            self.expect(";")
            return InputWidget(self.span_from(first), state)
        if self.accept("row") or self.accept("col"):
            children = self.block(self.widget)
            return BoxWidget(self.span_from(first), first.kind, children)
        raise self.unexpected("a widget (`label`, `button`, `input`, `row`, `col` or `if`)")


# Checking, running and scoring a source ask for its tree one after another.
@lru_cache(maxsize=1)
def parse(source: str) -> AppTree:
    return AppParser(source).parse(AppParser.program)
