"""`generate`, for the command line and the Generate tab alike."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import languages
from languages.record import Conditions
from litetui.errors import UserError
from litetui.generation.candidates import Candidate, rank, verify
from litetui.generation.sampler import sample
from litetui.training.run_folder import RunFolder
from litetui.training.run_index import finished_runs


@dataclass(frozen=True)
class Request:
    language: str
    spec: str
    model: Path
    count: int = 8
    # What a prooflite program should print. The model never sees it.
    expected: str | None = None
    seed: int | None = None


def find_model(language: str, given: str | None) -> Path:
    """The GGUF file that `given` names, or else that of the latest finished run."""
    if given is None:
        if runs := finished_runs(language):
            return runs[0].model
        raise UserError(
            f"no model has been trained on {language} yet: "
            f"use the Train tab, or run `litetui train {language} --quick`"
        )
    path = Path(given)
    if path.is_dir():
        path = RunFolder.open(path).model
        if not path.exists():
            raise UserError(f"the run in {given} has not finished, so it has no model yet")
    if not path.is_file():
        raise UserError(f"{given} is neither a run folder nor a GGUF file")
    return path


def generate(
    request: Request, conditions: Conditions, report: Callable[[Candidate], None] = lambda _: None
) -> list[Candidate]:
    """Every candidate, best first. `report` hears of each as soon as it has been verified."""
    if request.expected is not None and request.language != "prooflite":
        raise UserError(f"an expected output is a check for prooflite, not {request.language}")
    language, candidates = languages.find(request.language), []
    samples = sample(
        request.model, language.name, request.spec, request.count, request.seed, conditions.cancel
    )
    with closing(samples):
        for each in samples:
            candidates.append(verify(each, language, conditions, request.expected))
            report(candidates[-1])
    return rank(candidates)
