"""The grammar that constrains a model, and the parser, accept the same programs."""

import re
from random import Random

import pytest
from llguidance import LLMatcher, LLTokenizer

import languages
from kit import DiagnosticError

BYTES = LLTokenizer("byte")
PIECES = [
    *'{}();,=!-+*/%<>_x1 \n"\\',
    *[
        "==",
        "&&",
        "//",
        "/*",
        "*/",
        "0x",
        "0",
        "4096",
        "4097",
        "9223372036854775807",
        "9223372036854775808",
        "if",
        "else",
    ],
]
# What no context-free grammar can hold.
BEYOND = re.compile("nests deeper|declared twice|from 1 to the lookback")


def matcher_for(language):
    return LLMatcher(BYTES, LLMatcher.grammar_from_lark(language.decoding_grammar), log_level=0)


def accepts(matcher, source):
    fresh, tokens = matcher.deep_copy(), [*source.encode()]
    return fresh.try_consume_tokens(tokens) == len(tokens) and fresh.is_accepting()


def parses(language, source):
    try:
        language.parse(source)
    except DiagnosticError as error:
        return None if BEYOND.search(error.diagnostic.message) else False
    return True


@pytest.mark.parametrize("name", languages.NAMES)
def test_both_judge_damaged_programs_alike(programs, name):
    language, random, verdicts = languages.find(name), Random(0), []
    matcher, pieces = matcher_for(language), PIECES + sorted(language.words)
    for whole in programs(name, 250):
        assert accepts(matcher, whole), whole
        for _ in range(12):
            start = random.randrange(len(whole))
            source = (
                whole[:start]
                + random.choice([*pieces, *[""] * 20])
                + whole[start + random.choice([0, 1, 1, 2]) :]
                + "\n"
            )
            if (parsed := parses(language, source)) is not None and "//" not in source:
                assert accepts(matcher, source) == parsed, source[max(0, start - 20) : start + 30]
                verdicts.append(parsed)
    assert min(verdicts.count(True), verdicts.count(False)) > 300


@pytest.mark.parametrize("name", languages.NAMES)
def test_every_walk_that_the_grammar_lets_end_parses(name):
    language, random, finished = languages.find(name), Random(0), 0
    matcher, pieces = (
        matcher_for(language),
        [*PIECES, *sorted(language.words), *';;;;;;}}}}))))""\n'],
    )
    for _ in range(600):
        walker, source = matcher.deep_copy(), ""
        for _ in range(60):
            allowed = (
                p
                for p in random.sample(pieces, len(pieces))
                if walker.validate_tokens([*p.encode()]) == len(p)
            )
            source += (piece := next(allowed))
            walker.consume_tokens([*piece.encode()])
            if walker.is_accepting():
                assert parses(language, language.mend(source)) is not False, source
                finished += 1
    assert finished > 100
