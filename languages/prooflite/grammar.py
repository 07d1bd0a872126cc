"""prooflite adds `print` and calls to the core."""

from dataclasses import dataclass
from functools import lru_cache

from kit import Lexer
from languages.core.decoding_grammar import decoding_grammar
from languages.core.grammar import KEYWORDS, STARTERS, SYMBOLS, CoreParser
from languages.core.hints import stray_hint
from languages.core.tree import Expression, Name, Statement

LEXER = Lexer((*KEYWORDS, "print"), (*SYMBOLS, ","), stray_hint=stray_hint)
DECODING_GRAMMAR = decoding_grammar(
    LEXER,
    """
start: statement+
own_statement: print_head ";"
own_operand: NAME "(" (expression ("," expression)*)? ")"
""",
    heads=["print"],
)


@dataclass(slots=True)
class Print(Statement):
    value: Expression


class ProofParser(CoreParser):
    lexer = LEXER
    starters = STARTERS | {"print"}

    # program = statement*
    def program(self) -> list[Statement]:
        return self.until_end(self.statement)

    # own_statement = "print" expression ";"
    def own_statement(self) -> Statement:
        if first := self.accept("print"):
            value = self.terminated()
            return Print(self.span_from(first), value)
        return super().own_statement()

    def named(self, name: Name) -> Expression:
        return self.call(name, self.expression) if self.token.kind == "(" else name


# Checking, running and scoring a source ask for its tree one after another.
@lru_cache(maxsize=1)
def parse(source: str) -> list[Statement]:
    return ProofParser(source).parse(ProofParser.program)
