"""One pass of fine-tuning, which a kill sets back by a minute or two at most."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from litetui.processes import release_freed_memory
from litetui.training.reporting import Meter
from litetui.training.syllabus import Bookmark, Syllabus

if TYPE_CHECKING:
    from litetui.policy.policy import Policy

SECONDS_BETWEEN_SAVES = 90.0
_WARM_UP = 0.04
# Adam's first steps are full-sized whatever the gradient, and can knock a tuned model off course.
_GENTLE_STEPS = 5
_CLOSING_STEPS = 10


def fine_tune(
    policy: "Policy",
    syllabus: Syllabus,
    rate: float,
    midway: Path,
    new_meter: Callable[[float], Meter],
    seconds: float | None,
    is_tuned: bool,
) -> float:
    """Goes on from any `midway`, and is cut short at `seconds`. Gives the closing loss."""
    policy.forget_momentum()
    losses, spent = list[float](), 0.0
    if midway.exists():
        losses, spent, bookmark = policy.load(midway)
        syllabus.bookmark = Bookmark(**bookmark)
    saved = time.monotonic()
    started = saved - spent

    def progress(steps: float) -> float:
        """By whichever runs out first, so that a pass which is cut short still ends gently."""
        return max(steps / syllabus.steps, (time.monotonic() - started) / seconds if seconds else 0)

    meter = new_meter(progress(len(losses)))
    while (done := progress(len(losses) + 0.5)) < 1 or not losses:
        scale = max(0.0, min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)))
        if is_tuned:
            scale *= min(1, (len(losses) + 1) / _GENTLE_STEPS)
        step = policy.learn(syllabus.next_batch(), rate * scale)
        syllabus.note(step.losses)
        losses.append(step.loss)
        if time.monotonic() - saved >= SECONDS_BETWEEN_SAVES:
            notes = [losses, time.monotonic() - started, vars(syllabus.bookmark)]
            policy.save(midway, notes, with_optimiser=True)
            release_freed_memory()
            saved = time.monotonic()
        meter.update(min(progress(len(losses)), 1), step.tokens, step.loss)
    return fmean(losses[-_CLOSING_STEPS:])
