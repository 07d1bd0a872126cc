"""stratlite adds `lookback`, `var`, `signal` and the market builtins to the core."""

from dataclasses import dataclass
from functools import lru_cache

from kit import INTEGER, DiagnosticError, Lexer, Span, compile_error
from languages.core.grammar import KEYWORDS, SYMBOLS, CoreParser
from languages.core.tree import Declaration, Expression, Literal, Name, Statement
from languages.stratlite.builtins import ARGUMENT_COUNTS, INDICATORS, MAX_LOOKBACK, SIDES

LEXER = Lexer((*KEYWORDS, "lookback", "var", "signal", *SIDES), (*SYMBOLS, ","))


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

    def __init__(self, source: str, lookback: int = 0) -> None:
        super().__init__(source)
        self._lookback = lookback

    # program = ("lookback" integer ";")? declaration* statement*
    def program(self) -> StrategyTree:
        if self.accept("lookback"):
            bars = self.expect(INTEGER)
            if bars.value > MAX_LOOKBACK:
                raise compile_error("E0106", f"`lookback` is at most {MAX_LOOKBACK}", bars.span)
            self._lookback = bars.value
            self.expect(";")
        declared: dict[str, Declaration] = {}
        while self.accept("var"):
            target = self.writable(self.name())
            if target.name in declared:
                raise compile_error("E0104", f"`{target.name}` is declared twice", target.span)
            declared[target.name] = self._declaration(target)
        return StrategyTree(self._lookback, [*declared.values()], self.until_end(self.statement))

    # declaration = "var" name "=" initial_value ";"
    def _declaration(self, target: Name) -> Declaration:
        self.expect("=")
        initial = self.initial_value()
        if initial is None:
            message = "a `var` starts as a plain integer, `true` or `false`"
            raise compile_error("E0104", message, self.token.span)
        self.expect(";")
        return Declaration(target, initial)

    # own_statement = "signal" ("long" | "short" | "flat") ";"
    def own_statement(self) -> Statement:
        first = self.token
        if first.kind in ("lookback", "var"):
            order = "write one `lookback` first, then each `var`, then the rest"
            raise compile_error("E0104", f"`{first.kind}` cannot stand here", first.span, order)
        if not self.accept("signal"):
            return super().own_statement()
        if self.token.kind not in SIDES:
            raise self.unexpected("`long`, `short` or `flat`")
        side = self.advance().kind
        self.expect(";")
        return Signal(self.span_from(first), side)

    def writable(self, name: Name) -> Name:
        if name.name in ARGUMENT_COUNTS:
            raise compile_error("E0105", f"`{name.name}` is the name of a builtin", name.span)
        return name

    def named(self, name: Name) -> Expression:
        function, is_call = name.name, self.token.kind == "("
        if function not in ARGUMENT_COUNTS:
            if is_call:
                known = f"the builtins are {', '.join(ARGUMENT_COUNTS)}"
                raise compile_error("E0103", f"`{function}` is not a builtin", name.span, known)
            return name
        if not is_call:
            raise compile_error(
                "E0103", f"`{function}` must be called", name.span, _usage(function)
            )
        call = self.call(name, self._window if function in INDICATORS else self.expression)
        if len(call.arguments) != ARGUMENT_COUNTS[function]:
            message = f"`{function}` takes {'one' if ARGUMENT_COUNTS[function] else 'no'} argument"
            raise compile_error("E0107", message, call.span, _usage(function))
        if function in INDICATORS and not 1 <= window_of(call.arguments[0]) <= self._lookback:
            raise self._bad_window(call.arguments[0].span)
        return call

    # window = integer
    def _window(self) -> Expression:
        if self.token.kind != INTEGER:
            raise self._bad_window(self.token.span)
        return Literal(self.token.span, self.advance().value)

    def _bad_window(self, span: Span) -> DiagnosticError:
        message = f"a window is a plain integer from 1 to the lookback, which is {self._lookback}"
        hint = "start the program with `lookback N;`, where N covers the longest window"
        return compile_error("E0108", message, span, hint)


def window_of(argument: Expression) -> int:
    assert isinstance(argument, Literal)
    return int(argument.value)


def _usage(function: str) -> str:
    argument = "20" if function in INDICATORS else "0" * ARGUMENT_COUNTS[function]
    return f"for example, `{function}({argument})`"


# Checking, running and scoring a source ask for its tree one after another.
@lru_cache(maxsize=1)
def parse(source: str) -> StrategyTree:
    return StratParser(source).parse(StratParser.program)
