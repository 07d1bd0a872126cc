"""`litetui batch submit` and `litetui batch collect`."""

import shlex
from argparse import Namespace
from pathlib import Path

import languages
from litetui.cli.output import notice, result
from litetui.scoring.requests import numbered, pool_requests
from litetui.selection.batches import collect, submit


def main(arguments: Namespace) -> int:
    folder = Path(arguments.out)
    if arguments.action == "collect":
        result(f"{collect(folder, arguments.id, notice)}\n")
        return 0
    language = languages.find(arguments.language)
    asked = pool_requests(language, arguments.tasks)
    requests = [(numbered(fields, n), spec) for fields, spec in asked for n in range(arguments.k)]
    result(f"{submit(folder, language, arguments.model, requests)}\n")
    notice(
        f"{len(requests):,} requests sent; next: litetui batch collect {shlex.quote(str(folder))}"
    )
    return 0
