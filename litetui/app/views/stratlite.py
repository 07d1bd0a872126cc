"""A strategy's backtest and equity curve."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static
from textual_plot import HiResMode, PlotWidget

from languages.backtestlite.summary import gate_verdict
from languages.record import Conditions, Outcome
from languages.stratlite.language import StrategyOutcome
from litetui.app.plain import plain
from litetui.app.views.base import OutcomeView

_MOST_BUCKETS = 300


class View(OutcomeView):
    BORDER_TITLE = "Backtest"
    COMPONENT_CLASSES: ClassVar[set[str]] = {"equity--line"}

    def compose(self) -> ComposeResult:
        yield Static()
        plot = PlotWidget(allow_pan_and_zoom=False)
        plot.can_focus = plot.display = False
        yield plot

    async def present(self, outcome: Outcome, conditions: Conditions) -> None:
        market, plot = conditions.market, self.query_one(PlotWidget)
        assert market
        report = outcome.report if isinstance(outcome, StrategyOutcome) else None
        lines = [plain(market.name, "bold")]
        plot.display = report is not None
        self.border_subtitle = "equity, by bar" if report else ""
        if report is None:
            lines.append(plain("no backtest: see the problem", "$text-error"))
        else:
            lines.append(plain(f"net profit {market.money(report.net_pnl_ticks, '+')}"))
            colour = "$text-warning" if outcome.gate else "$text-success"
            lines.append(plain(f"gate {gate_verdict(report)}", colour))
            bars = _turning_points(report.equity)
            plot.clear()
            money = report.equity[bars] / 10.0**market.price_decimals
            plot.margin_top, plot.margin_bottom = 0, 1
            plot.margin_left = max(len(market.money(int(abs(report.equity).max()))) - 1, 6)
            plot.set_xticks([0, max(1, report.bars_seen // 2)])
            line_colour = str(self.get_component_rich_style("equity--line"))
            plot.plot(bars, money, line_style=line_colour, hires_mode=HiResMode.BRAILLE)
            margin = 0.0 if np.ptp(money) else 1.0
            plot.set_ylimits(money.min() - margin, money.max() + margin)
        self.query_one(Static).update(Content("\n").join(lines))


def _turning_points(equity: NDArray[np.int64]) -> NDArray[np.int64]:
    """Few enough bars to draw, with every peak and trough that the screen could show."""
    size = -(-len(equity) // _MOST_BUCKETS)
    bars = {0, len(equity) - 1}
    for start in range(0, len(equity), size):
        bucket = equity[start : start + size]
        bars |= {start + int(bucket.argmin()), start + int(bucket.argmax())}
    return np.array(sorted(bars))
