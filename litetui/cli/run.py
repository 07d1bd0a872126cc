"""`litetui run`."""

from argparse import Namespace
from dataclasses import replace

import languages
from kit import SourceMap
from languages.record import Conditions, Language, Outcome
from litetui.cli.options import conditions_from, language_for, require_apart
from litetui.cli.output import notice, result, result_json
from litetui.errors import UserError
from litetui.files import display_name, read_source


def main(arguments: Namespace) -> int:
    require_apart(arguments)
    if arguments.batch:
        if arguments.receipt:
            raise UserError("a receipt is of one program, and not of a batch")
        return _run_batch(arguments, languages.find(arguments.batch))
    language = language_for(arguments.file, arguments.lang)
    if arguments.script:
        return _play_script(arguments, language)
    source, _, outcome = run_file(arguments, language)
    return report_outcome(arguments, source, outcome)


def run_file(arguments: Namespace, language: Language) -> tuple[str, Conditions, Outcome]:
    source = read_source(arguments.file)
    conditions = replace(conditions_from(arguments, language), detailed=language.needs_market)
    outcome = language.run(source, conditions)
    if arguments.receipt:
        from litetui.receipts.writing import Work, save_receipt

        save_receipt(arguments.receipt, Work("run", language, source, conditions), outcome)
    return source, conditions, outcome


def report_outcome(arguments: Namespace, source: str, outcome: Outcome, after: str = "") -> int:
    if arguments.json:
        result_json(outcome.record)
    else:
        result(outcome.text + after)
        if outcome.notice:
            notice(f"note: {outcome.notice}")
        for finding in filter(None, (*outcome.warnings, outcome.error)):
            notice(SourceMap(source, display_name(arguments.file)).render(finding))
    return 1 if outcome.error else 0


def _play_script(arguments: Namespace, language: Language) -> int:
    from litetui.generation.checks import check_for
    from litetui.receipts.writing import Work, save_receipt
    from litetui.scripts import load_script

    if language.name != "applite":
        raise UserError(f"a script is for an app, and this is {language.name}")
    script, conditions = load_script(arguments.script), conditions_from(arguments, language)
    source, check = read_source(arguments.file), check_for(language, conditions, None, script)
    assert check
    score = check.grade(source)
    if arguments.receipt:
        save_receipt(arguments.receipt, Work("run", language, source, conditions, check))
    if arguments.json:
        result_json({"class": score.rung, "reason": score.reason or None})
    else:
        result(f"failed: {score.reason}\n" if score.reason else f"passed all {len(script)} steps\n")
    return int(score.rung != "ok")


def _run_batch(arguments: Namespace, language: Language) -> int:
    from litetui.cli.cases import read_cases
    from litetui.parallel import ordered_map

    def record(number: int) -> dict[str, object]:
        case = cases[number]
        return {**case.identity, **language.run(case.source, case.conditions).record}

    cases = read_cases(arguments.file, conditions_from(arguments, language))
    for each in ordered_map(record, range(len(cases))):
        result_json(each)
    return 0
