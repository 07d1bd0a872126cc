"""A selection, in words."""

from collections.abc import Mapping
from textwrap import fill, indent
from typing import Any

from kit.text import excerpt
from languages.backtestlite import Market
from languages.backtestlite.summary import Row, describe_bars, market_rows, table
from languages.backtestlite.windows import held_out_bars, train_bars
from litetui.columns import in_columns

Record = Mapping[str, Any]


def summarise(result: Record, market: Market) -> str:
    context: list[Row] = [
        *market_rows(market),
        ("train", describe_bars(market, train_bars(market.series))),
        ("held out", describe_bars(market, held_out_bars(market.series))),
        ("candidates", "{candidates:,}, of which {survivors:,} survive on train".format(**result)),
    ]
    pick = result["arms"]["V"]
    sections = [table(context), _leaderboard(result, market), _walk(result["walk_forward"], market)]
    sections.append(table(_arm(name, arm, market) for name, arm in result["arms"].items()))
    if pick:
        sections += [indent(pick["source"].strip(), "    ") + "\n", _verdict(result, market)]
    return "\n".join(sections)


def _money(market: Market, ticks: int | None) -> str:
    return "-" if ticks is None else market.money(ticks, "+")


def _leaderboard(result: Record, market: Market) -> str:
    def row(name: object, each: Record) -> list[object]:
        train, held_out = (_money(market, each[f"{w}_pnl"]) for w in ("train", "heldout"))
        trades = [each.get(f"{window}_trades", 1) for window in ("train", "heldout")]
        return [name, train, trades[0], held_out, "-" if trades[1] is None else trades[1]]

    leaders = [row(each["id"], each) for each in result["leaderboard"]]
    header = ["by train profit", "train", "trades", "held out", "trades"]
    return in_columns([header, *leaders, row("buy and hold", result["buy_and_hold"])])


def _walk(folds: list[Record], market: Market) -> str:
    keys = ("train_pnl", "test_pnl", "buy_and_hold_pnl")
    rows = [
        [
            market.when(fold["first_bar"]),
            "none" if fold["id"] is None else fold["id"],
            *(_money(market, fold[key]) for key in keys),
        ]
        for fold in folds
    ]
    totals = [_money(market, sum(fold[key] or 0 for fold in folds)) for key in keys[1:]]
    header = ["walk forward from", "pick", "before", "then", "holding"]
    return in_columns([header, *rows, ["in all", "", "", *totals]])


def _arm(name: str, arm: Record | None, market: Market) -> Row:
    if arm is None:
        return f"arm {name}", "no candidate survives, so it scores 0"
    how = "the best survivor" if name == "V" else "the first, unverified"
    failure = f", for failing there: {arm['heldout_failure']}" if arm["heldout_failure"] else ""
    score = f"scores {market.money(arm['score'], '+')} held out{failure}"
    return f"arm {name}", f"{excerpt(str(arm['id']))}, {how}, {score}"


def _verdict(result: Record, market: Market) -> str:
    pick, luck, holding = result["arms"]["V"], result["reality_check"], result["buy_and_hold"]
    chance = (
        f"with no edge, the best of {luck['tried']:,} candidates would do as well on train "
        f"{luck['p_value']:.1%} of the time"
    )
    if pick["train_pnl"] <= 0:
        opening = "Even the pick made no money on train."
    elif luck["could_be_luck"]:
        opening = f"The pick could be luck: {chance}."
    else:
        opening = (
            f"Luck alone is an unlikely cause: {chance}. That counts only this pool's candidates, "
            "may reflect a market that only rose or fell, and promises nothing of the future."
        )
    made, held = (_money(market, each["heldout_pnl"]) for each in (pick, holding))
    after = "it did not run" if pick["heldout_pnl"] is None else f"it made {made}"
    return fill(f"{opening} Held out, {after}, where holding made {held}.", 79) + "\n"
