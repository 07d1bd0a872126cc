"""A round's figures, and what they warn of."""

from collections.abc import Sequence
from statistics import median_low

from litetui.scoring.rates import pass_at
from litetui.training.attempts import Attempt
from litetui.training.events import Round, Validation

_PADDED_SHARE = 0.05
_NARROWED_SHARE = 0.7


def validation_of(attempts: Sequence[Attempt], k: int, *, is_open_ended: bool) -> Validation:
    """Each exercise has `k` attempts in a row."""
    right = [each.rung == "ok" for each in attempts]
    tasks = [(k, sum(right[first : first + k])) for first in range(0, len(right), k)]
    once, within_k = pass_at(1, tasks), pass_at(k, tasks)
    # A task needs only one right answer, but a style is worth as many as differ.
    variety = len({each.shape for each in attempts if each.rung == "ok"}) / len(attempts)
    return Validation(
        len(attempts),
        k,
        once,
        within_k,
        distinct_keys=len({each.key for each in attempts}),
        distinct_shapes=len({each.shape for each in attempts}),
        padded=sum(each.padded for each in attempts),
        merit=(once.rate + (variety if is_open_ended else within_k.rate)) / 2,
    )


def fuel_spectrum(attempts: Sequence[Attempt]) -> list[int]:
    fuel = [each.fuel for each in attempts if each.rung == "ok"]
    return [min(fuel), median_low(fuel), max(fuel)] if fuel else []


def warnings_for(now: Validation, earlier: Sequence[Round]) -> list[str]:
    if not earlier:
        return []
    warnings, peak = [], max(each.validation.distinct_shapes for each in earlier)
    if now.padded > max(now.samples * _PADDED_SHARE, earlier[0].validation.padded):
        warnings.append(f"padding: {now.padded} of {now.samples} samples print more than is asked")
    if now.distinct_shapes < peak * _NARROWED_SHARE:
        warnings.append(f"narrowing: {now.distinct_shapes} distinct shapes, from a peak of {peak}")
    return warnings
