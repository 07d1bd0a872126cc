"""A strategy's backtest: its verdict, charts, statistics and trades."""

from itertools import groupby

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalGroup
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, Static

from kit.hashing import hex64
from languages.backtestlite import Market, Report
from languages.backtestlite.study import Study
from languages.backtestlite.summary import figure_rows, gate_verdict, market_rows
from languages.record import Conditions, Outcome
from languages.stratlite.builtins import CLOSE, SIDE_NAMES
from languages.stratlite.language import StrategyOutcome
from litetui.app.plain import plain
from litetui.app.views.base import OutcomeView
from litetui.app.views.lines import Lines
from litetui.chart import LEGEND, Chart

_STYLES = {
    "axis": "$text-muted",
    "line": "$text-primary",
    "dotted": "$text-warning",
    "long": "$text-success",
    "short": "$text-error",
    "exit": "$text",
}
_LABEL_CELLS = 6
# Narrower than this, a figure stands under its name and not beside it.
_WIDE = 56


class Plot(Widget):
    def __init__(self, title: str, *, has_axis: bool) -> None:
        super().__init__()
        self._title, self._axis_rows = title, 2 * has_axis
        self.chart: Chart | None = None
        self._drawn: tuple[object, Content] = None, Content()

    def show(self, chart: Chart) -> None:
        self.chart, self._drawn = chart, (None, Content())
        self.refresh()

    def render(self) -> Content:
        if self.chart and self._drawn[0] != self.size:
            height = max(self.size.height - 1 - self._axis_rows, 2)
            rows = self.chart.draw(self.size.width, height, _LABEL_CELLS)[
                : height + self._axis_rows
            ]
            lines = [
                Content.assemble(
                    *(
                        ("".join(t for t, _ in run), _STYLES[role])
                        for role, run in groupby(row, lambda cell: cell[1])
                    )
                )
                for row in rows
            ]
            self._drawn = self.size, Content("\n").join([plain(self._title, "bold"), *lines])
        return self._drawn[1]


class View(OutcomeView):
    BORDER_TITLE = "Backtest"

    def __init__(self) -> None:
        super().__init__()
        self._headline, self._figures = Static(id="headline"), Static(id="figures")
        self._price = Plot(f"price {LEGEND}", has_axis=False)
        self._equity = Plot("equity; holding is dotted", has_axis=True)
        self._trades = Lines("trades")
        self._results = VerticalGroup(self._price, self._equity, self._figures, self._trades)
        self._shown: tuple[Report, Study, Market] | None = None

    def compose(self) -> ComposeResult:
        with Horizontal(classes="tools"):
            yield Button("Candles, costs", compact=True, action="app.candles")
            yield Button("Trades CSV", compact=True, id="export")
        yield self._headline
        yield self._results

    def on_resize(self) -> None:
        # Both charts are in sight at once, if they can be.
        rows = min(max((self.size.height - 6) // 2, 5), 11)
        self._price.styles.height, self._equity.styles.height = rows, rows + 2
        self._show_figures()

    async def present(self, outcome: Outcome, conditions: Conditions) -> None:
        market = conditions.required_market
        name = plain("synthetic sample" if market.synthetic else market.name, "dim")
        if not (isinstance(outcome, StrategyOutcome) and outcome.report and outcome.study):
            self._shown, self._results.display = None, False
            self._headline.update(name + plain("\nno backtest: see the problem", "$text-error"))
            return
        report, study = outcome.report, outcome.study
        self._shown, self._results.display = (report, study, market), True
        capital, boundary = study.performance.capital_ticks, study.held_out.bars.start
        ours, holding = report.net_pnl_ticks / capital, study.hold.net_pnl_ticks / capital
        returns = f"return {ours:+.1%}, holding {holding:+.1%}"
        gate = plain(f"gate {gate_verdict(report)}", "$text-warning" if outcome.gate else "")
        self._headline.update(Content("\n").join([name, plain(returns, "bold"), gate]))
        self._price.show(Chart(market, market.series.fields[CLOSE], None, boundary, report.log))
        self._equity.show(Chart(market, report.equity, study.hold_equity, boundary))
        self._show_figures()
        self._trades.show(report.trades + 1, lambda row: _trade_line(report, market, row - 1), 70)

    @on(Button.Pressed, "#export")
    def _export(self) -> None:
        from litetui.candles.export import trades_csv

        if self._shown:
            text = trades_csv(self._shown[0], self._shown[2])
            self.post_message(self.SaveWanted("Save the trades as which file?", ".csv", text))

    def _show_figures(self) -> None:
        if self._shown:
            report, _, market = self._shown
            rows = [
                *figure_rows(*self._shown),
                *market_rows(market),
                ("equity hash", hex64(report.equity_hash)),
            ]
            cells = 14 if self.size.width >= _WIDE else 0
            lines = (plain(f"{name} ".ljust(cells), "dim") + plain(value) for name, value in rows)
            self._figures.update(Content("\n").join(lines))


def _trade_line(report: Report, market: Market, number: int) -> str:
    if number < 0:
        return f"{'trade':<6}{'profit':>11}  {'entered':<17}{'bars':>6}{'at':>13}{'left at':>13}"
    side, entered, left, entry_price, exit_price, _, _, profit = report.log[number].tolist()
    prices = f"{market.money(entry_price):>13}{market.money(exit_price):>13}"
    when = f"{market.when(entered):<17}{left - entered:>6,}"
    return f"{SIDE_NAMES[side]:<6}{market.money(profit, '+'):>11}  {when}{prices}"
