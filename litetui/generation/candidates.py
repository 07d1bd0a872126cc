"""Verifies samples, ranks them, and says exactly what was established about each."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kit.text import excerpt
from languages.record import RUNGS, Conditions, Language, Outcome, Rung
from litetui.generation.sampler import Sample

# "checked" met a check that the user gave. "unchecked" only ran clean.
Status = Literal["checked", "unchecked", "rejected"]
_UNCHECKED = "; not checked against your intent"


@dataclass(frozen=True)
class Candidate:
    source: str
    logprob: float
    outcome: Outcome
    rung: Rung
    status: Status
    verdict: str
    agreeing: int = 0

    @property
    def passed(self) -> bool:
        return self.status != "rejected"

    def record(self) -> dict[str, object]:
        return {
            "source": self.source,
            "status": self.status,
            "rung": self.rung,
            "verdict": self.verdict,
            "agreeing": self.agreeing,
            "fuel_used": self.outcome.fuel_used,
            "logprob": self.logprob,
        }


def verify(
    sample: Sample, language: Language, conditions: Conditions, expected: str | None
) -> Candidate:
    source = sample.source.strip() + "\n"
    outcome = language.examine(source, conditions)

    def judged(rung: Rung, status: Status, verdict: str) -> Candidate:
        return Candidate(source, sample.logprob, outcome, rung, status, verdict)

    if not sample.finished:
        return judged("compile", "rejected", "the model did not finish it")
    if outcome.rung != "ok":
        return judged(outcome.rung, "rejected", str(outcome.error or outcome.gate))
    if expected is None:
        return judged("ok", "unchecked", language.established + _UNCHECKED)
    if outcome.text.split() != expected.split():
        return judged("gate", "rejected", "its output is not what you expect")
    return judged(
        "ok", "checked", f"met your check: it prints {excerpt(' '.join(expected.split()))}"
    )


def rank(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Best first: by rung, then by how many behave alike, then by likelihood. Never by profit."""
    votes = Counter(each.outcome.behaviour for each in candidates if each.rung == "ok")
    counted = [_with_votes(each, votes, len(candidates)) for each in candidates]
    return sorted(counted, key=lambda c: (RUNGS.index(c.rung), c.agreeing, c.logprob), reverse=True)


def overall_verdict(ranked: Sequence[Candidate]) -> str:
    best = ranked[0]
    return best.verdict if best.passed else f"nothing passed; the nearest miss: {best.verdict}"


def _with_votes(candidate: Candidate, votes: Counter[Hashable], total: int) -> Candidate:
    if candidate.rung != "ok":
        return candidate
    agreeing, verdict = votes[candidate.outcome.behaviour], candidate.verdict
    if candidate.status == "unchecked":
        verdict = verdict.replace(_UNCHECKED, f"; {agreeing} of {total} agree{_UNCHECKED}")
    return replace(candidate, agreeing=agreeing, verdict=verdict)
