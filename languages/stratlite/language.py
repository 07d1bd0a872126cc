"""stratlite, as the application sees it: to run a strategy is to verify it on a market."""

from dataclasses import dataclass

from kit import DiagnosticError
from languages.backtestlite import Report, verify
from languages.backtestlite.summary import summarise
from languages.record import Conditions, Language, Outcome
from languages.stratlite.builtins import DEFAULT_FUEL
from languages.stratlite.grammar import LEXER
from languages.stratlite.repl import StratRepl
from languages.stratlite.strategy import check


@dataclass(frozen=True)
class StrategyOutcome(Outcome):
    report: Report | None = None


def _run(source: str, conditions: Conditions) -> Outcome:
    market = conditions.market
    if market is None:
        raise ValueError("a strategy needs a market to run on")
    try:
        market.require_data_for(source)
    except DiagnosticError as refusal:
        return Outcome.failed(refusal.diagnostic)
    fuel = conditions.fuel_or(DEFAULT_FUEL)
    verdict = verify(source, market.series, market.costs, fuel=fuel, cancel=conditions.cancel)
    if verdict.error:
        return Outcome.failed(verdict.error)
    report, gate = verdict.report, verdict.reason or None
    assert report
    context = {
        "gate_cleared": verdict.passed,
        "gate_reason": gate,
        "candles": market.name,
        "synthetic": market.synthetic,
        "price_decimals": market.price_decimals,
        "volume_decimals": market.volume_decimals,
        "fee_ticks": market.costs.fee,
        "slippage_ticks": market.costs.slippage,
    }
    return StrategyOutcome(
        summarise(report, market, gate),
        report.record() | context,
        report.max_fuel_per_bar,
        gate=gate,
        # The later half, so that strategies which differ only in their warm-up agree.
        behaviour=report.positions[report.bars_seen // 2 :].tobytes(),
        report=report,
    )


LANGUAGE = Language(
    name="stratlite",
    lexer=LEXER,
    default_fuel=DEFAULT_FUEL,
    fuel_per="bar",
    check=check,
    run=_run,
    probe=_run,
    established="runs on every bar and trades",
    new_repl=StratRepl,
    needs_market=True,
)
