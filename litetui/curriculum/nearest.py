"""Finds the examples whose specs are most like a request, by TF-IDF."""

import math
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from random import Random

from litetui.curriculum.families import Draft, Family
from litetui.curriculum.notation import Unmet
from litetui.curriculum.tasks import Example, task_families, verified

_DRAFTS_PER_FAMILY = 2
_LONGEST_PROGRAM = 450


def nearest_examples(language: str, spec: str, count: int) -> list[Example]:
    """The nearest first, each verified, and each of a different family."""
    corpus, wanted = _corpus(language), _words(spec)
    specs_with = Counter(word for _, _, words in corpus for word in words)

    def weight(words: set[str]) -> float:
        return math.fsum(math.log(len(corpus) / specs_with[word]) ** 2 for word in words)

    found: dict[str, Example] = {}
    for family, draft, _ in sorted(
        corpus, key=lambda e: -weight(e[2] & wanted) / math.sqrt(1 + weight(e[2]))
    ):
        if family.name not in found and (example := verified(family, draft)):
            found[family.name] = example
        if len(found) == count:
            break
    return [*found.values()]


@cache
def _corpus(language: str) -> list[tuple[Family, Draft, set[str]]]:
    corpus, random = [], Random(0)
    for family in task_families(language) * _DRAFTS_PER_FAMILY:
        with suppress(Unmet):
            if len((draft := family.draft(random)).program) <= _LONGEST_PROGRAM:
                corpus.append((family, draft, _words(draft.spec)))
    return corpus


def _words(text: str) -> set[str]:
    return {word.removesuffix("s")[:6] for word in re.findall("[a-z]{2,}", text.lower())}
