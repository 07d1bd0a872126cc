"""`generate`, for the command line, the Generate tab, `sample` and `serve` alike."""

import secrets
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count

from languages.record import Conditions, Language
from litetui.errors import UserError
from litetui.generation.candidates import Candidate, ranked, source_of, verify
from litetui.generation.checks import Check
from litetui.generation.prompt import (
    MAX_SPEC_CHARACTERS,
    TEMPERATURE,
    VARIED_TEMPERATURE,
    plain_spec,
)
from litetui.generation.sampling import Model, Order, Sample

ROUNDS_WITH_A_CHECK = 4
# Each round's seed is this far from the last, so that no two candidates share one.
_SEED_STEP = 1_000_003


@dataclass(frozen=True)
class Request:
    language: Language
    spec: str
    # In each round.
    count: int = 8
    seed: int = field(default_factory=lambda: secrets.randbelow(2**31))
    # By default, rounds after the first are more varied.
    temperature: float | None = None
    grammar: bool = True
    check: Check | None = None
    # The most candidates in all.
    budget: int | None = None
    # Sampling stops once this many have passed.
    wanted: int = 1

    def __post_init__(self) -> None:
        if len(self.spec) > MAX_SPEC_CHARACTERS:
            raise UserError(
                f"the spec is too long: the limit is {MAX_SPEC_CHARACTERS:,} characters"
            )
        if not plain_spec(self.spec):
            raise UserError("the spec is empty: say what the program should do")

    def budget_for(self, model: Model) -> int:
        """With no check, only a model that we did not tune gets a second round, to repair in."""
        rounds = (
            ROUNDS_WITH_A_CHECK if self.check or self.wanted > 1 else 1 if model.is_tuned else 2
        )
        return self.budget or self.count * rounds


class Listener:
    """Hears how it is going. Candidates are numbered from 0 across all rounds."""

    def status(self, message: str) -> None:
        pass

    def draft(self, number: int, source: str) -> None:
        pass

    def verified(self, number: int, candidate: Candidate) -> None:
        pass


def samples(
    model: Model, order: Order, language: Language, listener: Listener, conditions: Conditions
) -> Iterator[Sample]:
    """Each as it ends, with its source as it will be verified."""
    with closing(model.sample(order, listener.status, conditions.cancel)) as stream:
        for sample in stream:
            if sample.ended:
                yield sample._replace(source=source_of(sample, language))
            else:
                listener.draft(sample.number, sample.source)


def first_order(request: Request) -> Order:
    return Order(
        request.language.name,
        request.spec,
        request.count,
        request.seed,
        TEMPERATURE if request.temperature is None else request.temperature,
        request.grammar,
    )


def generate(
    model: Model, request: Request, conditions: Conditions, listener: Listener | None = None
) -> list[Candidate]:
    """Every candidate, best first."""
    listener, language, order = listener or Listener(), request.language, first_order(request)
    found: dict[int, Candidate] = {}
    by_source: dict[str, Candidate] = {}
    order = replace(order, count=min(order.count, request.budget or order.count))
    for round_number in count(1):
        shifted = _Shifted(listener, len(found))
        for number, source, _, _, logprob in samples(model, order, language, shifted, conditions):
            if source not in by_source:
                by_source[source] = verify(
                    source, logprob, request.spec, language, conditions, request.check
                )
            known = by_source[source]
            candidate = replace(known, standing=known.standing._replace(logprob=logprob))
            found[shifted.offset + number] = candidate
            listener.verified(shifted.offset + number, candidate)
        best_first, budget = ranked([found[n] for n in sorted(found)]), request.budget_for(model)
        if sum(each.passed for each in best_first) >= request.wanted or len(found) >= budget:
            break
        listener.status(f"{len(found)} of a budget of {budget} candidates tried; sampling more")
        # Every other round starts afresh, so that one bad answer cannot use up the budget.
        faulty = [each for each in best_first if each.diagnostic and round_number % 2]
        repair = (faulty[0].source, faulty[0].diagnostic or "") if faulty else None
        order = replace(
            order,
            count=min(request.count, budget - len(found)),
            seed=order.seed + _SEED_STEP,
            temperature=VARIED_TEMPERATURE if request.temperature is None else request.temperature,
            repair=repair,
        )
    return best_first


@dataclass
class _Shifted(Listener):
    listener: Listener
    offset: int

    def status(self, message: str) -> None:
        self.listener.status(message)

    def draft(self, number: int, source: str) -> None:
        self.listener.draft(self.offset + number, source)
