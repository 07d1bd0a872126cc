"""`litetui generate`. Only a program that passed reaches stdout, so it can be piped to a file."""

from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from textwrap import indent

import languages
from litetui.cli.options import conditions_from, require_apart
from litetui.cli.output import notice, result, result_json
from litetui.cli.progress import Progress
from litetui.generation.candidates import MARKS, Candidate, overall_verdict
from litetui.generation.checks import check_for
from litetui.generation.generate import Listener, Request, generate
from litetui.generation.sampling import open_model
from litetui.scripts import load_script

_PREVIEW_LINES = 14


class ProgressListener(Listener):
    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def status(self, message: str) -> None:
        self._progress.mention(message)


def request_from(arguments: Namespace, spec: str, count: int) -> Request:
    request = Request(languages.find(arguments.language), spec, count, grammar=arguments.grammar)
    given = {name: getattr(arguments, name) for name in ("seed", "temperature")}
    return replace(request, **{name: value for name, value in given.items() if value is not None})


def main(arguments: Namespace) -> int:
    require_apart(arguments)
    request = request_from(arguments, arguments.spec, arguments.n)
    language, script = (
        request.language,
        None if arguments.script is None else load_script(arguments.script),
    )
    name, progress = arguments.model, Progress("sampling")
    with closing(open_model(name, arguments.timeout)) as model, closing(progress):
        conditions = conditions_from(arguments, language)
        check = check_for(language, conditions, arguments.expect, script)
        request = replace(request, check=check, budget=arguments.budget)
        limit = (
            f", and up to {request.budget_for(model)} until one meets your check" if check else ""
        )
        notice(f"sampling {request.count} candidate(s) from the model {name}{limit}")
        # The evaluator loads while the model does.
        language.examine("", conditions)
        best_first = generate(model, request, conditions, ProgressListener(progress))
    best = best_first[0]
    if arguments.json:
        _print_json(best_first, request)
    else:
        _print_text(best_first)
    if arguments.receipt and best.passed:
        from litetui.receipts.writing import Work, save_receipt

        save_receipt(arguments.receipt, Work("examine", language, best.source, conditions, check))
    elif arguments.receipt:
        notice("no receipt was written, since nothing passed")
    if best.passed and arguments.edit:
        from litetui.app.surroundings import Surroundings
        from litetui.cli.workbench import open_workbench
        from litetui.editing.document import Document

        return open_workbench(
            [Document.generated(language.name, best.source)], Surroundings(conditions.market)
        )
    return 0 if best.passed else 1


def _print_json(best_first: list[Candidate], request: Request) -> None:
    best = best_first[0]
    result_json(
        {
            "source": best.source if best.passed else None,
            "status": best.status,
            "verdict": overall_verdict(best_first),
            "seed": request.seed,
            "candidates": [candidate.record() for candidate in best_first],
        }
    )


def _print_text(best_first: list[Candidate]) -> None:
    best = best_first[0]
    if best.passed:
        result(best.source)
    else:
        notice(indent(best.source.rstrip(), "    "))
    if lines := best.outcome.text.splitlines():
        shown = lines[:_PREVIEW_LINES] + ["…"] * (len(lines) > _PREVIEW_LINES)
        notice("it gives:\n" + indent("\n".join(shown), "    "))
    for warning in best.outcome.warnings:
        notice(str(warning))
    notice(f"{MARKS[best.status]} {overall_verdict(best_first)}")
