import pytest

from kit import END, MAX_SOURCE_BYTES, DiagnosticError, Lexer, Parser, guarded

LEXER = Lexer(["go"], ["(", ")", "+", "*", "<", "<="], strings=True)


def refusal(action, *arguments):
    with pytest.raises(DiagnosticError) as caught:
        action(*arguments)
    return caught.value.diagnostic.code, caught.value.diagnostic.span


class Sums(Parser):
    lexer = LEXER

    @guarded
    def total(self):
        return self.operators({"+": 1, "*": 2}, self.term, lambda op, a, b: (op.kind, a, b))

    def term(self):
        if self.accept("("):
            inner = self.total()
            self.expect(")")
            return inner
        return self.advance().value

    def unguarded(self):
        return self.unguarded() if self.accept("(") else None


def parse(source):
    return Sums(source).parse(Sums.total)


def test_tokens_have_kinds_values_and_character_spans():
    tokens = LEXER.tokenize('/* é /* x */ */ go <= 0x1_f "a\\n" // rest')
    assert [(t.kind, t.span) for t in tokens[:2]] == [("go", (16, 18)), ("<=", (19, 21))]
    assert (tokens[2].value, tokens[3].text, tokens[4].kind) == (31, "a\n", END)


@pytest.mark.parametrize(
    ("source", "code", "span"),
    [
        ("1 \0", "E0001", (2, 3)),
        ('"\ud800"', "E0001", (1, 2)),
        ("1 /* /* */", "E0002", (2, 4)),
        ("12ab", "E0003", (0, 4)),
        ("0x_1", "E0003", (0, 4)),
        (str(2**63), "E0003", (0, 19)),
        ("9" * 5000, "E0003", (0, 5000)),
        ('"open\n"', "E0004", (0, 1)),
        ('"open\\', "E0004", (0, 1)),
        ('"\\t"', "E0005", (1, 3)),
        ("é" * (MAX_SOURCE_BYTES // 2 + 1), "E0006", None),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_lexical_errors(source, code, span):
    assert refusal(LEXER.tokenize, source) == (code, span)


def test_leading_zeros_do_not_count_toward_overflow():
    assert LEXER.tokenize("0" * 5000 + "7")[0].value == 7


def test_operators_bind_by_precedence_and_to_the_left():
    assert parse("1 + 2 * 3 + 4") == ("+", ("+", 1, ("*", 2, 3)), 4)


def test_nesting_stops_at_exactly_96():
    assert parse("(" * 95 + "1" + ")" * 95) == 1
    assert refusal(parse, "(" * 96 + "1" + ")" * 96) == ("E0102", (96, 97))


def test_operator_chains_count_as_depth_until_they_end():
    assert parse("1*" * 95 + "1" + "+1" * 95)[0] == "+"
    assert refusal(parse, "1+" * 96 + "1") == ("E0102", (191, 192))


def test_a_grammar_that_forgets_the_guard_still_gives_a_diagnostic():
    assert refusal(Sums("(" * 50_000).parse, Sums.unguarded)[0] == "E0102"
