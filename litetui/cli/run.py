"""`litetui run`."""

from argparse import Namespace

import languages
from kit import SourceMap
from languages.record import Language
from litetui.cli.cases import read_cases
from litetui.cli.options import conditions_from, language_for
from litetui.cli.output import notice, result, result_json
from litetui.files import display_name, read_source


def main(arguments: Namespace) -> int:
    if arguments.batch:
        return _run_batch(arguments, languages.find(arguments.batch))
    return run_file(arguments, language_for(arguments.file, arguments.lang))


def run_file(arguments: Namespace, language: Language) -> int:
    source = read_source(arguments.file)
    outcome = language.run(source, conditions_from(arguments, language))
    if arguments.json:
        result_json(outcome.record)
    else:
        result(outcome.text)
        if outcome.notice:
            notice(f"note: {outcome.notice}")
        if outcome.error:
            notice(SourceMap(source, display_name(arguments.file)).render(outcome.error))
    return 1 if outcome.error else 0


def _run_batch(arguments: Namespace, language: Language) -> int:
    for case in read_cases(arguments.file, conditions_from(arguments, language)):
        result_json({**case.identity, **language.run(case.source, case.conditions).record})
    return 0
