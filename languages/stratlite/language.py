"""stratlite, as the application sees it: to run a strategy is to backtest it on a market."""

from dataclasses import dataclass, replace

from kit import DiagnosticError
from languages.backtestlite import Report, backtest
from languages.backtestlite.study import Study, study
from languages.backtestlite.summary import brief, in_full
from languages.backtestlite.verifier import gate_rejection
from languages.core.analysis import Analysis
from languages.core.grammar import WORDS
from languages.record import Conditions, Language, Outcome
from languages.stratlite.analysis import Scales, analyse
from languages.stratlite.builtins import DEFAULT_FUEL, FIELDS
from languages.stratlite.grammar import DECODING_GRAMMAR, LEXER, parse
from languages.stratlite.lookback import with_enough_lookback
from languages.stratlite.repl import StratRepl
from languages.stratlite.rewards import REWARDS
from languages.stratlite.strategy import compile_strategy
from languages.stratlite.trials import late_positions

_WORDS = {
    "lookback": "lookback N;  first: how many bars back it may look",
    "var": "var x = 0;  after the lookback: a value kept between bars",
    "signal": "signal long;  the position wanted from the next open",
    "long": "signal long;  hold one unit",
    "short": "signal short;  owe one unit",
    "flat": "signal flat;  hold nothing",
    **{field: f"{field}(k)  the {field} of k bars ago; 0 has just closed" for field in FIELDS},
    "sma": "sma(n)  the mean of the last n closes",
    "ema": "ema(n)  the exponential average of the last n closes",
    "rsi": "rsi(n)  in hundredths, 0 to 10000: write 3000 for 30",
    "highest": "highest(n)  of the last n highs, this bar's included",
    "lowest": "lowest(n)  of the last n lows, this bar's included",
    "position": "position()  1 long, -1 short or 0 flat, as filled",
    "entry_price": "entry_price()  the open trade's fill price, or 0",
}


@dataclass(frozen=True)
class StrategyOutcome(Outcome):
    report: Report | None = None
    study: Study | None = None


def _run(source: str, conditions: Conditions) -> Outcome:
    market, detailed = conditions.required_market, conditions.detailed
    fuel, cancel = conditions.fuel_or(DEFAULT_FUEL), conditions.cancel
    try:
        strategy = compile_strategy(source, profiled=detailed)
        market.require_data_for(source)
        report = backtest(
            strategy, market.series, market.costs, log_trades=detailed, fuel=fuel, cancel=cancel
        )
    except DiagnosticError as fault:
        return Outcome.failed(fault.diagnostic)
    gate = gate_rejection(report)
    record = report.record() | {"gate_cleared": not gate, "gate_reason": gate} | market.record()
    outcome = StrategyOutcome(
        brief(report, market),
        record,
        report.max_fuel_per_bar,
        gate=gate,
        report=report,
    )
    if not detailed:
        return outcome
    full = study(source, report, market, capital=conditions.capital, fuel=fuel, cancel=cancel)
    return replace(
        outcome,
        text=in_full(report, full, market),
        record=record | full.record(),
        warnings=full.idle,
        profile=report.profile,
        study=full,
    )


def _analyse(source: str, conditions: Conditions) -> Analysis:
    market = conditions.market
    return analyse(
        source, Scales(market.price_decimals, market.volume_decimals) if market else None
    )


def _probe(source: str, conditions: Conditions) -> Outcome:
    """A rule that seldom fires is no mistake, so any trade on any series will do."""
    outcome = _run(source, conditions)
    if not (isinstance(outcome, StrategyOutcome) and outcome.report):
        return outcome
    try:
        positions = late_positions(source, conditions)
    except DiagnosticError as fault:
        return Outcome.failed(fault.diagnostic)
    trades = outcome.report.trades or positions.any()
    return replace(
        outcome, gate=None if trades else "it never trades", behaviour=positions.tobytes()
    )


LANGUAGE = Language(
    name="stratlite",
    lexer=LEXER,
    default_fuel=DEFAULT_FUEL,
    fuel_per="bar",
    decoding_grammar=DECODING_GRAMMAR,
    parse=parse,
    analyse=_analyse,
    run=_run,
    probe=_probe,
    established="runs on every bar of four series, and trades",
    words=WORDS | _WORDS,
    new_repl=StratRepl,
    rewards=REWARDS,
    mend=with_enough_lookback,
    needs_market=True,
    spec_terms={
        "sma": r"\bsmas?\b|simple moving average",
        "ema": r"\bemas?\b|exponential",
        "rsi": r"\brsi|relative strength",
        "volume": r"\bvolume",
    },
)
