"""applite adds strings, `state` and widgets to the core."""

from dataclasses import dataclass, field
from functools import lru_cache

from kit import NAME, STRING, Diagnostic, Lexer, Token, guarded
from languages.core.decoding_grammar import decoding_grammar
from languages.core.grammar import KEYWORDS, STARTERS, SYMBOLS, CoreParser
from languages.core.hints import nearest, stray_hint
from languages.core.recovery import Rule
from languages.core.tree import Declaration, Expression, Literal, Name, Statement

LEXER = Lexer(
    (*KEYWORDS, "state", "label", "button", "input", "row", "col"),
    SYMBOLS,
    hexadecimal=False,
    strings=True,
    stray_hint=stray_hint,
)
DECODING_GRAMMAR = decoding_grammar(
    LEXER,
    """
start: (STATE_ NAME "=" (initial_value | STRING) ";")* widget+
widget: label_head ";" | "button" STRING block | INPUT_ NAME ";" | ("row" | "col") widgets
    | if_head widgets other_widgets?
other_widgets: "else" widgets | ELSE_ if_head widgets other_widgets? | ELSE_ widgets
widgets: "{" widget* "}"
own_statement: repeat_head block
own_operand: STRING
""",
    heads=["label"],
)
_WIDGETS = frozenset(("label", "button", "input", "row", "col"))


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
    starters = STARTERS | _WIDGETS | {"state"}

    def __init__(self, source: str, errors: list[Diagnostic] | None = None) -> None:
        super().__init__(source, errors)
        self._states: list[Declaration] = []
        self._buttons: list[ButtonWidget] = []
        kinds = [] if errors is None else [token.kind for token in self._tokens]
        self._unclosed_braces = kinds.count("{") - kinds.count("}")

    # program = declaration* widget*
    def program(self) -> AppTree:
        while self.token.kind == "state":
            self.attempt(self._declaration, self.widget)
        return AppTree(self._states, self.until_end(self.widget), self._buttons)

    # declaration = "state" name "=" initial_value ";"
    def _declaration(self) -> None:
        self.advance()
        name = self.name()
        self.expect("=")
        initial = self.initial_value()
        if initial is None:
            raise self.unexpected("an integer, a string, `true` or `false`")
        self.semicolon()
        self._states.append(Declaration(name, initial))

    def hint(self, wanted: str) -> str | None:
        kind, is_assignment = self.token.kind, self.peek().kind == "="
        if kind == "state" and not is_assignment and wanted != NAME:
            return "every `state` stands at the top, before the widgets"
        if wanted.startswith("a widget"):
            if kind in ("let", "repeat") or is_assignment:
                return "statements stand only inside a button; at the top, write `state x = 0;`"
            return super().hint(wanted) or nearest(self.token.text, _WIDGETS | {"state"})
        if kind in _WIDGETS and wanted == "a statement" and not is_assignment:
            return "widgets stand only outside buttons: set a state here, and show that"
        if self.previous.kind == "button":
            return 'a caption is fixed text in double quotes, as in `button "Add" { ... }`'
        return super().hint(wanted)

    def block_rule(self, first: Token, rule: Rule) -> Rule:
        is_handler = first.kind in ("button", "repeat") or first.text.lower().startswith("but")
        return self.statement if is_handler else self.widget if first.kind in _WIDGETS else rule

    def is_past_block(self, rule: Rule) -> bool:
        is_past = (
            self._unclosed_braces > 0 and self.token.kind in _WIDGETS and rule == self.statement
        )
        self._unclosed_braces -= is_past
        return is_past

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
            self.semicolon()
            return InputWidget(self.span_from(first), state)
        if self.accept("row") or self.accept("col"):
            children = self.block(self.widget)
            return BoxWidget(self.span_from(first), first.kind, children)
        raise self.unexpected("a widget (`label`, `button`, `input`, `row`, `col` or `if`)")


# Checking, running and scoring a source ask for its tree one after another.
@lru_cache(maxsize=1)
def parse(source: str) -> AppTree:
    return AppParser(source).parse(AppParser.program)
