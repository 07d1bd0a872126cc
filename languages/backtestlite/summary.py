"""A backtest, in words."""

from collections.abc import Iterable

from kit.hashing import hex64
from languages.backtestlite.costs import PPM_PER_BASIS_POINT
from languages.backtestlite.market import Market
from languages.backtestlite.report import Report
from languages.backtestlite.study import Study, WindowResult
from languages.backtestlite.verifier import gate_rejection

Row = tuple[str, str]


def table(rows: Iterable[Row]) -> str:
    return "".join(f"{name:<15}{value}".rstrip() + "\n" for name, value in rows)


def describe_costs(market: Market) -> str:
    def cost(ticks: int, ppm: int) -> str:
        fixed = market.money(ticks) if ticks or not ppm else ""
        rate = f"{ppm / PPM_PER_BASIS_POINT:g} bp" if ppm else ""
        return " + ".join(filter(None, (fixed, rate)))

    costs = market.costs
    fee, slippage = cost(costs.fee, costs.fee_ppm), cost(costs.slippage, costs.slippage_ppm)
    return f"fee {fee} and slippage {slippage} on each order"


def describe_bars(market: Market, bars: range) -> str:
    dates = f", {market.when(bars[0])} to {market.when(bars[-1])}" if bars else ""
    return f"{len(bars):,}{'' if market.times is None else dates}"


def market_rows(market: Market) -> list[Row]:
    return [
        ("candles", market.name),
        ("bars", describe_bars(market, range(len(market.series)))),
        ("scale", market.scales),
        ("costs", describe_costs(market)),
    ]


def gate_verdict(report: Report) -> str:
    if rejection := gate_rejection(report):
        return f"not cleared: {rejection}"
    return "cleared: it runs and trades, which promises no profit"


def brief(report: Report, market: Market) -> str:
    result = [
        ("net profit", market.money(report.net_pnl_ticks, "+")),
        ("max drawdown", market.money(report.max_drawdown_ticks)),
        ("trades", f"{report.trades:,} ({report.wins:,} won)"),
        ("gate", gate_verdict(report)),
    ]
    return table(market_rows(market) + result)


def figure_rows(report: Report, study: Study, market: Market) -> list[Row]:
    figures, money = study.performance, market.money

    def profit(ticks: int) -> str:
        return f"{money(ticks, '+')} ({ticks / figures.capital_ticks:+.2%}; {ticks:+,} ticks)"

    fall = f"{money(report.max_drawdown_ticks)} ({figures.max_drawdown:.2%})"
    ending = "" if figures.drawdown_recovered else ", not recovered"
    won = "" if figures.win_rate is None else f", {report.wins:,} won ({figures.win_rate:.1%})"
    gross = f"won {money(report.gross_profit_ticks)}, lost {money(report.gross_loss_ticks)}"
    per_year = market.bars_per_year
    basis = f"at {per_year:,.0f} bars a year" if per_year else "the candles have no times"
    paid = f"fees {money(figures.fees_ticks)}, slippage {money(figures.slippage_paid_ticks)}"
    return [
        ("net profit", profit(report.net_pnl_ticks)),
        ("buy and hold", profit(study.hold.net_pnl_ticks)),
        ("train", _window(study.train, market)),
        ("held out", _window(study.held_out, market)),
        ("trades", f"{report.trades:,}{won}"),
        ("max drawdown", f"{fall}, over {figures.drawdown_bars:,} bars{ending}"),
        ("Sharpe", f"{_ratio(figures.sharpe)}, Sortino {_ratio(figures.sortino)} ({basis})"),
        ("profit factor", f"{_ratio(figures.profit_factor)} ({gross})"),
        ("exposure", f"{figures.exposure:.1%} of {report.bars_evaluated:,} evaluated bars"),
        ("paid", paid),
        ("capital", f"{money(figures.capital_ticks)}; the position is always one unit"),
    ]


def in_full(report: Report, study: Study, market: Market) -> str:
    closing = [
        ("held out from", market.when(study.held_out.bars.start)),
        ("fuel", f"at most {report.max_fuel_per_bar:,} a bar"),
        ("equity hash", hex64(report.equity_hash)),
        ("gate", gate_verdict(report)),
    ]
    sections = market_rows(market), figure_rows(report, study, market), closing
    return "\n".join(map(table, sections))


def _window(result: WindowResult, market: Market) -> str:
    report, hold = result.verification.report, result.hold_ticks
    if report is None or hold is None:
        error = result.verification.error
        return f"did not run: {error.message if error else ''}"
    profit = f"{market.money(report.net_pnl_ticks, '+')} in {report.trades:,} trade(s)"
    return f"{profit}; holding {market.money(hold, '+')}"


def _ratio(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.2f}"
