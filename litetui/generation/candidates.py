"""Verifies samples, and says exactly what was established about each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kit import SourceMap
from languages.record import Conditions, Language, Outcome, Rung
from languages.rewards import Score
from litetui.generation.checks import Check
from litetui.generation.ranking import Standing, rank, standing_of
from litetui.generation.sampling import Sample

# "checked" met a check that the user gave. "unchecked" only ran clean.
Status = Literal["checked", "unchecked", "rejected"]
MARKS = {"checked": "✓", "unchecked": "?", "rejected": "✗"}
_MOST_OMISSIONS_NAMED = 3
# What was cut short may still parse. With this after it, it cannot, wherever it is scored.
_UNFINISHED = "@ the model did not finish this\n"


@dataclass(frozen=True)
class Candidate:
    source: str
    outcome: Outcome
    standing: Standing
    status: Status
    # What it established, or else why it was rejected.
    finding: str
    # How many behave as it does, and of how many. Known once all have been ranked.
    agreeing: int = 0
    among: int = 0

    @property
    def rung(self) -> Rung:
        return self.standing.rung

    @property
    def passed(self) -> bool:
        return self.status != "rejected"

    @property
    def verdict(self) -> str:
        if not self.passed:
            return self.finding
        omitted = ", ".join(self.standing.omitted[:_MOST_OMISSIONS_NAMED])
        warnings = len(self.outcome.warnings)
        doubts = [f"it does not use {omitted} from your spec"] * bool(omitted)
        doubts += [f"{warnings} warning(s)"] * bool(warnings)
        if self.status == "checked":
            return "; ".join([f"met your check: {self.finding}", *doubts])
        agreement = [f"{self.agreeing} of {self.among} agree"] * (self.among > 1)
        return "; ".join([self.finding, *agreement, *doubts, "not checked against your intent"])

    @property
    def diagnostic(self) -> str | None:
        """What went wrong without the check's help, which a model may therefore be told."""
        error = self.outcome.error
        return SourceMap(self.source, "program").render(error) if error else None

    def record(self) -> dict[str, object]:
        return {
            "source": self.source,
            "status": self.status,
            "rung": self.rung,
            "verdict": self.verdict,
            "agreeing": self.agreeing,
            "omitted": self.standing.omitted,
            "fuel_used": self.outcome.fuel_used,
            "logprob": self.standing.logprob,
        }


def source_of(sample: Sample, language: Language) -> str:
    source = language.mend(sample.source.strip()) + "\n"
    return source if sample.finished else source + _UNFINISHED


def verify(
    source: str,
    logprob: float | None,
    spec: str,
    language: Language,
    conditions: Conditions,
    check: Check | None,
) -> Candidate:
    outcome = language.examine(source, conditions)
    standing = standing_of(language, spec, source, outcome, logprob)

    def rejected(rung: Rung, reason: str) -> Candidate:
        return Candidate(source, outcome, standing._replace(rung=rung), "rejected", reason)

    if source.endswith(_UNFINISHED):
        return rejected("compile", "the model did not finish it")
    if outcome.rung != "ok":
        return rejected(
            outcome.rung,
            Score.stopped(source, outcome.error).reason if outcome.error else str(outcome.gate),
        )
    if check is None:
        return Candidate(source, outcome, standing, "unchecked", language.established)
    if (score := check.grade(source)).rung != "ok":
        return rejected(score.rung, f"missed your check: {score.reason}")
    caveat = ", but only as literals, with nothing worked out" * bool(score.figures.get("literal"))
    return Candidate(source, outcome, standing, "checked", check.established + caveat)


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Best first."""
    order = rank([each.standing for each in candidates])
    counted = [
        replace(candidates[n], agreeing=agreeing, among=len(candidates)) for n, agreeing in order
    ]
    # Among misses, one that runs and is merely wrong is nearer than one that does nothing.
    return sorted(counted, key=lambda each: (not each.passed, each.outcome.rung != "ok"))


def overall_verdict(best_first: Sequence[Candidate]) -> str:
    best = best_first[0]
    if best.passed:
        return best.verdict
    return f"nothing passed, of {len(best_first)} candidate(s); the nearest miss: {best.verdict}"
