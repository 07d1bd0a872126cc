"""The paper's two arms on one pool, with a leaderboard and a walk forward. Amounts are in ticks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from languages.backtestlite import Verification
from languages.backtestlite.study import buy_and_hold
from languages.backtestlite.verifier import MIN_BARS_EVALUATED
from languages.backtestlite.windows import held_out_bars, train_bars, walk_forward
from languages.record import Conditions
from languages.stratlite.rewards import verify_on
from litetui.errors import UserError
from litetui.scoring.pools import Entry
from litetui.selection import reality_check


class Trial(NamedTuple):
    """All that choosing may see of one candidate."""

    entry: Entry
    # None unless it is a survivor of that window.
    train_profit: int | None
    fold_profits: list[int | None]
    equity_hash: int = 0
    # None if it did not run.
    block_profits: NDArray[np.float64] | None = None


@dataclass(frozen=True)
class Selection:
    conditions: Conditions
    folds: int
    seed: int
    leaders: int

    def __post_init__(self) -> None:
        bars, needed = len(self.conditions.required_market.series), self._fewest_bars
        if bars < needed:
            raise UserError(
                f"{bars} candles are too few for {self.folds} fold(s): it takes {needed}"
            )

    @property
    def _fewest_bars(self) -> int:
        return max(60, MIN_BARS_EVALUATED * (self.folds + 1))

    def try_out(self, entry: Entry) -> Trial:
        series = self.conditions.required_market.series
        train = self._verify(entry, train_bars(series))
        windows = [choose_on for choose_on, _ in walk_forward(series, self.folds)]
        if train.rejection == "compile":
            return Trial(entry, None, [None] * len(windows))
        profits = [_survivor_profit(self._verify(entry, bars)) for bars in windows]
        if train.report is None:
            return Trial(entry, None, profits)
        blocks = reality_check.block_profits(train.report.equity)
        return Trial(entry, _survivor_profit(train), profits, train.report.equity_hash, blocks)

    def conclude(self, tried: Iterable[Trial]) -> dict[str, Any]:
        trials, market = [*tried], self.conditions.required_market
        survivors = [trial for trial in trials if trial.train_profit is not None]
        # The sort is stable, so a tie goes to the first.
        survivors.sort(key=lambda trial: -(trial.train_profit or 0))
        distinct = {trial.equity_hash: trial for trial in reversed(survivors)}
        leaders = [each for each in survivors if distinct[each.equity_hash] is each]
        windows = {"train": train_bars(market.series), "heldout": held_out_bars(market.series)}
        holding = {name: buy_and_hold(market, bars).net_pnl_ticks for name, bars in windows.items()}
        return {
            "candidates": len(trials),
            "survivors": len(survivors),
            "arms": {
                "V": self._standing(survivors[0]) if survivors else None,
                "U1": self._standing(trials[0]),
            },
            "buy_and_hold": {f"{name}_pnl": profit for name, profit in holding.items()},
            "leaderboard": [self._standing(trial) for trial in leaders[: self.leaders]],
            "walk_forward": [self._fold(number, trials) for number in range(self.folds)],
            "reality_check": self._luck(survivors[0], trials) if survivors else None,
        }

    def _verify(self, entry: Entry, bars: range) -> Verification:
        return verify_on(self.conditions.required_market, entry.source, bars, self.conditions)

    def _standing(self, trial: Trial) -> dict[str, Any]:
        series = self.conditions.required_market.series
        train = self._verify(trial.entry, train_bars(series))
        held_out = self._verify(trial.entry, held_out_bars(series))
        return {
            "id": trial.entry.id,
            "source": trial.entry.source,
            **_result("train", train),
            **_result("heldout", held_out),
            "score": _survivor_profit(held_out) or 0,
        }

    def _fold(self, number: int, trials: list[Trial]) -> dict[str, Any]:
        market = self.conditions.required_market
        _, bars = walk_forward(market.series, self.folds)[number]
        survivors = [trial for trial in trials if trial.fold_profits[number] is not None]
        pick = max(survivors, key=lambda trial: trial.fold_profits[number] or 0, default=None)
        fold = {
            "first_bar": bars.start,
            "bars": len(bars),
            "id": pick and pick.entry.id,
            "train_pnl": pick and pick.fold_profits[number],
            "buy_and_hold_pnl": buy_and_hold(market, bars).net_pnl_ticks,
        }
        untested = Verification("gate", "no candidate survived the bars before it")
        return fold | _result("test", self._verify(pick.entry, bars) if pick else untested)

    def _luck(self, winner: Trial, trials: list[Trial]) -> dict[str, Any]:
        ran = [trial.block_profits for trial in trials if trial.block_profits is not None]
        p_value = reality_check.p_value(winner.train_profit or 0, ran, self.seed)
        return {
            "p_value": p_value,
            "could_be_luck": p_value > reality_check.LEVEL,
            "level": reality_check.LEVEL,
            "tried": len(ran),
            "blocks": len(ran[0]),
            "resamples": reality_check.RESAMPLES,
            "seed": self.seed,
        }


def _survivor_profit(verdict: Verification) -> int | None:
    return verdict.report.net_pnl_ticks if verdict.report and verdict.passed else None


def _result(window: str, verdict: Verification) -> dict[str, object]:
    report = verdict.report
    return {
        f"{window}_pnl": report and report.net_pnl_ticks,
        f"{window}_trades": report and report.trades,
        f"{window}_failure": verdict.reason or None,
    }
