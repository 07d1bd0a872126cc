"""`litetui backtest`."""

from argparse import Namespace
from pathlib import Path

import languages
from languages.backtestlite import Market
from languages.stratlite.language import StrategyOutcome
from litetui.chart import Chart
from litetui.cli.options import require_apart
from litetui.cli.output import chart_width, result
from litetui.cli.run import report_outcome, run_file
from litetui.errors import UserError
from litetui.files import STDIN, write_text


def main(arguments: Namespace) -> int:
    ending = Path(arguments.file).suffix[1:].lower()
    if ending in languages.NAMES and ending != "stratlite":
        raise UserError(f"{arguments.file} is {ending}, not a strategy: use `litetui run`")
    require_apart(arguments)
    source, conditions, outcome = run_file(arguments, languages.find("stratlite"))
    if not isinstance(outcome, StrategyOutcome):
        return report_outcome(arguments, source, outcome)
    market = conditions.required_market
    if arguments.trades:
        _write_trades(arguments.trades, outcome, market)
    if arguments.trades == STDIN:
        return 0
    return report_outcome(
        arguments, source, outcome, "" if arguments.json else _chart(outcome, market)
    )


def _chart(outcome: StrategyOutcome, market: Market) -> str:
    assert outcome.report and outcome.study
    study = outcome.study
    chart = Chart(market, outcome.report.equity, study.hold_equity, study.held_out.bars.start)
    return "\nequity, and buy-and-hold dotted\n" + chart.text(chart_width())


def _write_trades(target: str, outcome: StrategyOutcome, market: Market) -> None:
    from litetui.candles.export import trades_csv

    assert outcome.report
    text = trades_csv(outcome.report, market)
    if target == STDIN:
        result(text)
    else:
        write_text(Path(target), text)
