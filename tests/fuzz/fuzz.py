"""`python tests/fuzz/fuzz.py SUBJECT [SECONDS]`, with atheris installed.

An input that fails is saved in `found/`, where the tests replay it.
"""

import re
import sys
from contextlib import chdir
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import atheris

# numba cannot compile instrumented code.
COMPILED = ["kit.evaluator", "kit.native", "languages.stratlite.indicators"]
COMPILED += ["languages.backtestlite.bar_loop", "languages.backtestlite.costs"]


WORD = re.compile(rb"\w+|\s+|[^\w\s]")
NUMBERS = [str(n).encode() for n in (0, 1, 4096, 4097, 2**31, 2**53, 2**63 - 1, 2**63, 10**400)]
ODDITIES = [b"-", b"1e999", b"nan", b"null", b"true", b"[]", b"\\ud800", b"\r", "٣²é".encode()]


def mutated(known, content, most, seed):
    """Mostly by whole words, since few changes of a byte get past a lexer."""
    random, words = Random(seed), WORD.findall(content)
    if not words or random.random() < 0.2:
        return atheris.Mutate(content, most)
    place, start, way = random.randrange(len(words)), random.randrange(len(known)), random.random()
    if way < 0.35 and (numbers := [n for n, word in enumerate(words) if word.isdigit()]):
        words[random.choice(numbers)] = random.choice(NUMBERS * 2 + ODDITIES)
    elif way < 0.7:
        alike = [word for word in known if word.isalpha() == words[place].isalpha()]
        words[place] = random.choice(alike or ODDITIES)
    else:
        words[place : place + random.randrange(6)] = known[start : start + random.randrange(20)]
    return b"".join(words)[:most]


def main(name, seconds="60"):
    with atheris.instrument_imports(["kit", "languages", "litetui"], COMPILED):
        import languages

        for each in languages.NAMES:
            languages.find(each)
        from subjects import SUBJECTS

        import litetui.candles.reader  # noqa: F401

    check, seeds = SUBJECTS[name]
    found = Path(__file__).resolve().with_name("found") / f"{name}-"
    with TemporaryDirectory() as folder, chdir(folder):
        Path("seeds").mkdir()
        for number, seed in enumerate(seeds()):
            Path("seeds", str(number)).write_text(seed)
            check(seed.encode())
        limits = f"-max_total_time={seconds}", "-rss_limit_mb=2000", "-timeout=20", "-max_len=2000"
        mutator = partial(mutated, WORD.findall("\n".join(seeds()).encode()))
        atheris.Setup(
            [name, "seeds", f"-artifact_prefix={found}", *limits],
            lambda b: check(b),
            custom_mutator=mutator,
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
