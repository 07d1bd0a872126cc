"""`litetui generate`. Only a program that passed reaches stdout, so it can be piped to a file."""

from argparse import Namespace
from textwrap import indent

import languages
from litetui.cli.options import conditions_from
from litetui.cli.output import notice, result, result_json
from litetui.generation.candidates import Candidate, overall_verdict
from litetui.generation.generate import Request, find_model, generate

_PREVIEW_LINES = 14


def main(arguments: Namespace) -> int:
    language = languages.find(arguments.language)
    model = find_model(language.name, arguments.model)
    # A shell passes \n as two characters, and no program prints a backslash.
    expected = arguments.expect and arguments.expect.replace("\\n", "\n")
    request = Request(language.name, arguments.spec, model, arguments.n, expected, arguments.seed)
    conditions = conditions_from(arguments, language)
    notice(f"sampling {request.count} candidate(s) from {model}")
    ranked = generate(request, conditions)
    best = ranked[0]
    (_print_json if arguments.json else _print_text)(ranked)
    if best.passed and arguments.edit:
        from litetui.app.surroundings import Surroundings
        from litetui.cli.workbench import open_workbench
        from litetui.editing.document import Document

        return open_workbench(
            [Document.generated(language.name, best.source)], Surroundings(conditions.market)
        )
    return 0 if best.passed else 1


def _print_json(ranked: list[Candidate]) -> None:
    best = ranked[0]
    result_json(
        {
            "source": best.source if best.passed else None,
            "status": best.status,
            "verdict": overall_verdict(ranked),
            "candidates": [candidate.record() for candidate in ranked],
        }
    )


def _print_text(ranked: list[Candidate]) -> None:
    best = ranked[0]
    if best.passed:
        result(best.source)
    else:
        notice(indent(best.source.rstrip(), "    "))
    if lines := best.outcome.text.splitlines():
        shown = lines[:_PREVIEW_LINES] + ["…"] * (len(lines) > _PREVIEW_LINES)
        notice("it gives:\n" + indent("\n".join(shown), "    "))
    notice(f"verdict: {overall_verdict(ranked)}")
