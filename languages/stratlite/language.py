"""stratlite, as the application sees it: to run a strategy is to backtest it on a market."""

from dataclasses import dataclass, replace

from kit import DiagnosticError
from languages.backtestlite import Report, backtest
from languages.backtestlite.study import Study, study
from languages.backtestlite.summary import brief, in_full
from languages.backtestlite.verifier import gate_rejection
from languages.record import Conditions, Language, Outcome
from languages.stratlite.builtins import DEFAULT_FUEL
from languages.stratlite.grammar import LEXER, parse
from languages.stratlite.repl import StratRepl
from languages.stratlite.rewards import REWARDS
from languages.stratlite.strategy import check, compile_strategy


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
        # The later half, so that strategies which differ only in their warm-up agree.
        behaviour=report.positions[report.bars_seen // 2 :].tobytes(),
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


LANGUAGE = Language(
    name="stratlite",
    lexer=LEXER,
    default_fuel=DEFAULT_FUEL,
    fuel_per="bar",
    parse=parse,
    check=check,
    run=_run,
    probe=_run,
    established="runs on every bar and trades",
    new_repl=StratRepl,
    rewards=REWARDS,
    needs_market=True,
)
