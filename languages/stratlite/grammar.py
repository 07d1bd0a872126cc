"""stratlite adds `lookback`, `var`, `signal` and the market builtins to the core."""

from dataclasses import dataclass
from functools import lru_cache

from kit import INTEGER, Diagnostic, Lexer, Span, compile_error
from kit.text import excerpt
from languages.core.decoding_grammar import any_of, at_most, decoding_grammar
from languages.core.grammar import KEYWORDS, STARTERS, SYMBOLS, CoreParser
from languages.core.hints import nearest, stray_hint
from languages.core.tree import Call, Declaration, Expression, Literal, Name, Statement
from languages.stratlite.builtins import ARGUMENT_COUNTS, FIELDS, INDICATORS, MAX_LOOKBACK, SIDES

LEXER = Lexer(
    (*KEYWORDS, "lookback", "var", "signal", *SIDES), (*SYMBOLS, ","), stray_hint=stray_hint
)
DECODING_GRAMMAR = decoding_grammar(
    LEXER,
    f"""
start: (LOOKBACK_ BARS ";")? (VAR_ NAME "=" initial_value ";")* statement+
own_statement: SIGNAL_ ({any_of(SIDES)}) ";"
own_operand: ({any_of(FIELDS)}) "(" expression ")" | ({any_of(INDICATORS)}) "(" WINDOW ")"
    | ("position" | "entry_price") "(" ")"
BARS: {at_most(MAX_LOOKBACK)} | /0x(0_*)*(([0-9A-Fa-f]_*){{1,3}}|1_*(0_*){{3}})/
WINDOW: BARS & ~/[0x_]*/
""",
    reserved=ARGUMENT_COUNTS,
)
_ORDERS = {
    "buy": "write `signal long;`",
    "sell": "write `signal short;` to sell short, or `signal flat;` to close",
    "exit": "write `signal flat;`",
    "hold": "a bar with no `signal` keeps the position",
}


@dataclass(slots=True)
class Signal(Statement):
    side: str


@dataclass(slots=True)
class StrategyTree:
    lookback: int
    declarations: list[Declaration]
    body: list[Statement]


class StratParser(CoreParser):
    lexer = LEXER
    starters = STARTERS | {"signal", "var", "lookback"}

    def __init__(
        self, source: str, errors: list[Diagnostic] | None = None, lookback: int = 0
    ) -> None:
        super().__init__(source, errors)
        self._lookback = lookback
        self._declared: dict[str, Declaration] = {}

    # program = header? declaration* statement*
    def program(self) -> StrategyTree:
        if self.token.kind == "lookback":
            self.attempt(self._header, self.statement)
        while self.token.kind == "var":
            self.attempt(self._declaration, self.statement)
        body = self.until_end(self.statement)
        return StrategyTree(self._lookback, [*self._declared.values()], body)

    # header = "lookback" integer ";"
    def _header(self) -> None:
        # Until it is known, no window is blamed for it.
        self._lookback = MAX_LOOKBACK
        self.advance()
        bars = self.expect(INTEGER)
        if bars.value > MAX_LOOKBACK:
            raise compile_error("E0106", f"`lookback` is at most {MAX_LOOKBACK}", bars.span)
        self.semicolon()
        self._lookback = bars.value

    # declaration = "var" name "=" initial_value ";"
    def _declaration(self) -> None:
        self.advance()
        target = self.writable(self.name())
        if target.name in self._declared:
            raise compile_error("E0104", f"`{target.name}` is declared twice", target.span)
        self.expect("=")
        initial = self.initial_value()
        if initial is None:
            message = "a `var` starts as a plain integer, `true` or `false`"
            hint = "start it at 0, and assign to it in the body"
            raise compile_error("E0104", message, self.token.span, hint)
        self.semicolon()
        self._declared[target.name] = Declaration(target, initial)

    # own_statement = "signal" ("long" | "short" | "flat") ";"
    def own_statement(self) -> Statement:
        first = self.token
        if first.kind in ("lookback", "var"):
            if first.kind == "lookback":
                self._lookback = MAX_LOOKBACK
            order = "write one `lookback` first, then each `var`, then the rest"
            raise compile_error("E0104", f"`{first.kind}` cannot stand here", first.span, order)
        if not self.accept("signal"):
            return super().own_statement()
        if self.token.kind not in SIDES:
            raise self.unexpected("`long`, `short` or `flat`")
        side = self.advance().kind
        self.semicolon()
        return Signal(self.span_from(first), side)

    def hint(self, wanted: str) -> str | None:
        side = self.token.kind
        if side in SIDES and wanted == "an expression":
            return f"`position()` is a number: write `{SIDES[side]}` for {side}"
        if side in SIDES and wanted == "a statement" and self.peek().kind != "=":
            return f"write `signal {side};`"
        for word in {self.previous.text.lower(), self.token.text.lower()} & _ORDERS.keys():
            return _ORDERS[word]
        return super().hint(wanted)

    def writable(self, name: Name) -> Name:
        if name.name in ARGUMENT_COUNTS:
            message, hint = f"`{name.name}` is the name of a builtin", "choose another name"
            self.report(compile_error("E0105", message, name.span, hint))
            self.doubtful.add(name.name)
        return name

    def named(self, name: Name) -> Expression:
        function, is_call = name.name, self.token.kind == "("
        if not is_call:
            if function in ARGUMENT_COUNTS and function not in self.doubtful:
                message = f"`{function}` must be called"
                self.report(compile_error("E0103", message, name.span, _usage(function)))
                return Call(name.span, Name(name.span, ""), [])
            return name
        if function not in ARGUMENT_COUNTS:
            known = f"the builtins are {', '.join(ARGUMENT_COUNTS)}"
            hint = nearest(function, ARGUMENT_COUNTS) or known
            message = f"`{excerpt(function)}` is not a builtin"
            self.report(compile_error("E0103", message, name.span, hint))
            return self.call(name, self.expression)
        call = self.call(name, self._window if function in INDICATORS else self.expression)
        if len(call.arguments) != ARGUMENT_COUNTS[function]:
            message = f"`{function}` takes {'one' if ARGUMENT_COUNTS[function] else 'no'} argument"
            self.report(compile_error("E0107", message, call.span, _usage(function)))
        elif function in INDICATORS and not 1 <= window_of(call.arguments[0]) <= self._lookback:
            self._report_window(call.arguments[0])
        return call

    # window = integer
    def _window(self) -> Expression:
        if self.token.kind != INTEGER:
            hint = "write the number itself; for a window that varies, loop over `close(k)`"
            raise compile_error("E0108", "a window is a plain integer", self.token.span, hint)
        return Literal(self.token.span, self.advance().value)

    def _report_window(self, window: Expression) -> None:
        message = f"a window is from 1 to the lookback, which is {self._lookback}"
        triples = zip(self._tokens, self._tokens[2:], strict=False)
        longest = max(size.value for name, size in triples if name.text in INDICATORS)
        is_mendable = window_of(window) and longest <= MAX_LOOKBACK
        hint = f"start the program with `lookback {longest};`" if is_mendable else None
        self.report(compile_error("E0108", message, window.span, hint))
        if is_mendable and not self._lookback:
            # One missing line is one mistake.
            self._lookback = longest


def window_of(argument: Expression) -> int:
    assert isinstance(argument, Literal)
    return int(argument.value)


def out_of_reach(function: str, lookback: int, span: Span, offset: int) -> Diagnostic:
    message = f"`{function}({offset})` is outside 0 to the lookback, {lookback}"
    hint = f"start the program with `lookback {offset};`"
    if not 0 <= offset <= MAX_LOOKBACK:
        hint = f"an offset counts bars back from this one, from 0 to at most {MAX_LOOKBACK}"
    return Diagnostic("E0207", message, span, "run", hint)


def _usage(function: str) -> str:
    argument = "20" if function in INDICATORS else "0" * ARGUMENT_COUNTS[function]
    return f"write, for example, `{function}({argument})`"


# Checking, running and scoring a source ask for its tree one after another.
@lru_cache(maxsize=1)
def parse(source: str) -> StrategyTree:
    return StratParser(source).parse(StratParser.program)
