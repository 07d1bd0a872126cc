"""`litetui run`."""

from argparse import Namespace
from dataclasses import replace

import languages
from kit import SourceMap
from languages.record import Conditions, Language, Outcome
from litetui.cli.options import conditions_from, language_for
from litetui.cli.output import notice, result, result_json
from litetui.errors import UserError
from litetui.files import display_name, read_source


def main(arguments: Namespace) -> int:
    if arguments.batch:
        return _run_batch(arguments, languages.find(arguments.batch))
    language = language_for(arguments.file, arguments.lang)
    if arguments.script:
        return _play_script(arguments, language)
    source, _, outcome = run_file(arguments, language)
    return report_outcome(arguments, source, outcome)


def run_file(arguments: Namespace, language: Language) -> tuple[str, Conditions, Outcome]:
    source = read_source(arguments.file)
    conditions = replace(conditions_from(arguments, language), detailed=language.needs_market)
    return source, conditions, language.run(source, conditions)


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
    from languages.applite.rewards import script_grader
    from litetui.scripts import load_script

    if language.name != "applite":
        raise UserError(f"a script is for an app, and this is {language.name}")
    script = load_script(arguments.script)
    score = script_grader(script, conditions_from(arguments, language))(read_source(arguments.file))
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
