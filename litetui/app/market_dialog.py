"""The picker for candles and costs."""

import asyncio
import shlex
from argparse import ArgumentParser
from dataclasses import replace
from typing import ClassVar, NoReturn

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid, Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from languages.backtestlite import Market
from languages.backtestlite.costs import PPM_PER_BASIS_POINT
from litetui.app.file_dialog import FileField
from litetui.app.plain import plain
from litetui.app.typing_order import LineField
from litetui.candles.markets import load_market
from litetui.cli.option_groups import add_costs, add_reading
from litetui.cli.options import read_options, with_given_costs
from litetui.errors import UserError, describe

_ENDINGS = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".zip", ".gz", ".parquet", ".feather")
_SAMPLE = "the synthetic sample"


class _Options(ArgumentParser):
    """The command line's own, so that advice to give an option can be followed here too."""

    def error(self, message: str) -> NoReturn:
        raise UserError(message)


class MarketDialog(ModalScreen[tuple[Market, list[str]] | None]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss(None)", "Cancel")]

    def __init__(self, market: Market) -> None:
        super().__init__()
        self._market, costs = market, market.costs
        self._files = FileField(_ENDINGS, extras=[_SAMPLE])
        self._files.input.placeholder = "a file; * joins several; empty keeps these"
        self._fields = {
            "fee": LineField(_written(costs.fee, costs.fee_ppm), compact=True),
            "slippage": LineField(_written(costs.slippage, costs.slippage_ppm), compact=True),
            "reading": LineField(placeholder="such as --date-order day-first", compact=True),
        }
        self._status = Static(
            plain("Costs are in bp or ticks. Enter applies, and Esc cancels.", "dim")
        )

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(plain(f"Candles: now {self._market.name}"))
            yield self._files
            with Grid(classes="form"):
                for name, field in self._fields.items():
                    yield Static(name)
                    yield field
            yield self._status

    @work(exclusive=True)
    async def on_input_submitted(self) -> None:
        self._status.update("Reading…")
        try:
            chosen = await asyncio.to_thread(self._chosen)
        except (UserError, OSError, ValueError) as error:
            reason = describe(error) if isinstance(error, OSError) else str(error)
            self._status.update(plain(reason, "$text-error"))
        else:
            self.dismiss(chosen)

    def _chosen(self) -> tuple[Market, list[str]]:
        parser, words = _Options(add_help=False), shlex.split(self._fields["reading"].value)
        add_reading(parser)
        add_costs(parser)
        for cost in ("fee", "slippage"):
            for part in self._fields[cost].value.lower().replace(" ", "").split("+"):
                unit = "ticks" if "t" in part else "bps"
                words.append(f"--{cost}-{unit}={part.rstrip('bpticks') or 0}")
        arguments, name = parser.parse_args(words), self._files.value
        market, notices = self._market, list[str]()
        if name:
            market, notices = load_market(
                [] if name == _SAMPLE else [name], read_options(arguments)
            )
        return replace(market, costs=with_given_costs(market.costs, vars(arguments))), notices


def _written(ticks: int, ppm: int) -> str:
    parts = [f"{ticks} ticks"] * bool(ticks) + [f"{ppm / PPM_PER_BASIS_POINT:g} bp"] * bool(ppm)
    return " + ".join(parts) or "0 bp"
