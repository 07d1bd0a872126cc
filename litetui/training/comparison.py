"""Several runs side by side, as text."""

from collections.abc import Iterable
from pathlib import Path

from litetui.training.events import duration
from litetui.training.run_folder import RunFolder


def compare(runs: Iterable[RunFolder]) -> str:
    """Only runs that were validated on the same things stand under one heading."""
    groups: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for run in runs:
        settings, state = run.settings, run.state()
        if not (best := state.selected):
            continue
        scored, seconds = best.validation, sum(each.seconds for each in state.rounds)
        heading = (
            f"{', '.join(settings.languages)}; {settings.reward} reward; validated on "
            f"{scored.samples // scored.k} requests, {scored.k} samples each"
        ) + ", with your files" * bool(settings.inputs)
        curve = " ".join(f"{each.validation.pass_at_1.rate:.0%}" for each in state.rounds)
        groups.setdefault((heading, settings.inputs), []).append(
            f"  {run.path.name}: {Path(settings.base).name}, {duration(seconds)}\n"
            f"    {best.name}: pass@1 {scored.pass_at_1}, pass@{scored.k} "
            f"{scored.pass_at_k.rate:.1%}, {scored.distinct_shapes} shapes\n"
            f"    pass@1 by round: {curve}"
        )
    sections = ("\n".join([heading, *lines]) for (heading, _), lines in groups.items())
    return "\n\n".join(sections) or "No run has been validated yet."
