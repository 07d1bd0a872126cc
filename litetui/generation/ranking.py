"""Ranks candidates without knowing which is right. Profit plays no part."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from languages.record import RUNGS, Language, Outcome, Rung
from litetui.generation.omissions import omissions


class Standing(NamedTuple):
    rung: Rung
    # A digest: equal for programs that behave alike.
    behaviour: bytes
    # What the spec names and the program leaves out.
    omitted: tuple[str, ...]
    logprob: float | None


class Ranked(NamedTuple):
    number: int
    # How many behave as it does, itself included. 0 unless it ran clean.
    agreeing: int


def standing_of(
    language: Language, spec: str, source: str, outcome: Outcome, logprob: float | None
) -> Standing:
    if outcome.rung != "ok":
        return Standing(outcome.rung, b"", (), logprob)
    digest = hashlib.blake2b(repr(outcome.behaviour).encode(), digest_size=12).digest()
    return Standing("ok", digest, omissions(language, spec, source), logprob)


def rank(standings: Sequence[Standing]) -> list[Ranked]:
    """Best first: by rung, then by fewest omissions, by agreement, by likelihood, and by order."""
    votes = Counter(each.behaviour for each in standings if each.rung == "ok")
    is_scored = all(each.logprob is not None for each in standings)

    def merit(ranked: Ranked) -> tuple[float, ...]:
        each = standings[ranked.number]
        likelihood = (each.logprob or 0.0) if is_scored else 0.0
        return RUNGS.index(each.rung), -len(each.omitted), ranked.agreeing, likelihood

    counted = [
        Ranked(index, votes[each.behaviour] if each.rung == "ok" else 0)
        for index, each in enumerate(standings)
    ]
    return sorted(counted, key=merit, reverse=True)
