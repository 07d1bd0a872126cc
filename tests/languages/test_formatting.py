import re
from random import Random

import pytest
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Error, Keyword

import languages
from litetui.places import examples

GAPS = [" "] * 9 + [
    "\n",
    "\n\n\n",
    "\t",
    " // note %d\n",
    "\n// note %d\n",
    " /* note %d */ ",
    " /* /* note %d\n */ */\n",
]


@pytest.mark.parametrize("name", languages.NAMES)
def test_formatting_keeps_tokens_and_comments_and_is_idempotent(programs, name):
    language, random = languages.find(name), Random(0)

    def content(source):
        tokens = [(token.kind, token.text) for token in language.lexer.tokenize(source)]
        return tokens, re.findall(r"note \d+", source)

    for number, plain in enumerate(programs(name, 400)):
        pieces = [plain[slice(*token.span)] for token in language.lexer.tokenize(plain)]
        gaps = GAPS + [" "] * (number % 4 * 40)
        source = "".join(
            random.choice(gaps).replace("%d", str(n)) + p for n, p in enumerate(pieces)
        )
        formatted = language.format(source)
        assert content(formatted) == content(source)
        assert language.format(formatted) == formatted, source


def test_the_layout():
    source = (
        "let  a=-1 ;// why\r\n\r\n\r\nif(a<0){a=a- -2;print !true;}\r\nelse{}repeat 0x2{print a;}"
    )
    assert languages.find("prooflite").format(source).split("\r\n") == [
        "let a = -1; // why",
        "",
        "if (a < 0) {",
        "  a = a - -2;",
        "  print !true;",
        "} else {}",
        "repeat 0x2 { print a; }",
        "",
    ]


@pytest.mark.parametrize("name", languages.NAMES)
def test_the_examples_are_formatted_and_have_no_findings(name):
    language = languages.find(name)
    for source in (path.read_text() for path in examples(name)):
        assert (language.format(source), language.check(source)) == (source, [])


@pytest.mark.parametrize("name", languages.NAMES)
def test_pygments_finds_each_lexer_and_it_knows_every_keyword(programs, name):
    lexer, language = get_lexer_by_name(name), languages.find(name)
    assert type(get_lexer_for_filename(f"a.{name}")) is type(lexer)
    assert language.lexer.keywords <= language.words.keys()
    assert all(next(lexer.get_tokens(word))[0] in Keyword for word in language.lexer.keywords)
    assert all(kind in Comment for kind, _ in [*lexer.get_tokens("/* /* if */ if */")][:-1])
    assert Error not in {
        kind for source in programs(name, 20) for kind, _ in lexer.get_tokens(source)
    }
