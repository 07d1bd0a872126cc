"""A verification, in words."""

from languages.backtestlite.market import Market
from languages.backtestlite.report import Report


def headline(report: Report, market: Market) -> list[tuple[str, str]]:
    """The figures to show where there is little room."""
    return [
        ("net profit", market.money(report.net_pnl_ticks, "+")),
        ("max drawdown", market.money(report.max_drawdown_ticks)),
        ("trades", f"{report.trades:,} ({report.wins:,} won)"),
    ]


def gate_verdict(rejection: str | None) -> str:
    if rejection:
        return f"not cleared: {rejection}"
    return "cleared: it runs and trades, which promises no profit"


def summarise(report: Report, market: Market, gate_rejection: str | None) -> str:
    costs, money = market.costs, market.money
    rows = [
        ("candles", market.name),
        ("bars", f"{report.bars_seen:,} ({report.bars_evaluated:,} evaluated)"),
        ("scale", market.scales),
        ("costs", f"fee {money(costs.fee)} and slippage {money(costs.slippage)} an order"),
        *headline(report, market),
        ("gross profit", money(report.gross_profit_ticks)),
        ("gross loss", money(report.gross_loss_ticks)),
        ("in the market", f"{report.bars_in_market:,} bars, one unit"),
        ("fuel", f"at most {report.max_fuel_per_bar:,} a bar"),
        ("equity hash", str(report.record()["equity_hash"])),
        ("gate", gate_verdict(gate_rejection)),
    ]
    return "".join(f"{name:<14}{value}\n" for name, value in rows)
