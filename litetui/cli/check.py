"""`litetui check`."""

from argparse import Namespace

from kit import SourceMap
from languages.core.analysis import Analysis
from languages.record import Conditions, Language
from litetui.cli.options import language_for, market_from
from litetui.cli.output import notice, result, result_json
from litetui.files import display_name, read_source


def main(arguments: Namespace) -> int:
    market = market_from(arguments) if arguments.candles else None
    conditions, checked = Conditions(market=market, hosted=arguments.host), []
    for file in arguments.files:
        language = language_for(file, arguments.lang)
        source = SourceMap(read_source(file), display_name(file))
        checked.append((source, language, language.analyse(source.source, conditions)))
    if arguments.json:
        result_json(
            [{"file": s.name} | f.record() for s, _, each in checked for f in each.findings]
        )
    else:
        for source, language, analysis in checked:
            result("".join(source.render(finding) + "\n\n" for finding in analysis.findings))
            notice(f"{source.name}: {_summary(source, language, analysis)}")
    return int(any(analysis.errors for _, _, analysis in checked))


def _summary(source: SourceMap, language: Language, analysis: Analysis) -> str:
    errors = len(analysis.errors)
    counts = f"{errors} error(s), {len(analysis.findings) - errors} warning(s)"
    found = counts if analysis.findings else "no findings"
    bound = analysis.describe_bound(source)
    fuel = (
        f"; fuel per {language.fuel_per}: {bound}, and the limit is {language.default_fuel:,}"
        if bound
        else ""
    )
    return f"{found}{fuel}; nothing was run"
