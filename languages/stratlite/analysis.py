"""Analyses stratlite, with what every candle and indicator is known to obey."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from kit import Span
from languages.core import analysis
from languages.core.analysis import Analysis
from languages.core.conditions import ANY_ORDER, EQUAL, GREATER, LESS, Comparison, mirrored
from languages.core.facts import UNKNOWN, Fact
from languages.core.flow import Flow
from languages.core.hints import nearest
from languages.core.slots import Kind
from languages.core.tree import Call, Literal, Statement
from languages.core.writes import writes_of
from languages.stratlite.builtins import ARGUMENT_COUNTS, FIELDS, INDICATORS, MAX_TICKS
from languages.stratlite.grammar import StrategyTree, StratParser, out_of_reach, parse, window_of

_RANGES = {
    "rsi": (0, 10_000, None),
    "position": (-1, 1, None),
    "volume": (0, MAX_TICKS, "volume"),
    # Slippage can take a fill beyond any price.
    "entry_price": (-2 * MAX_TICKS, 3 * MAX_TICKS, "price"),
}
_PRICE = 1, MAX_TICKS, "price"
_BAR_PRICES = FIELDS[:4]


class Scales(NamedTuple):
    price_decimals: int
    volume_decimals: int | None


def analyse(source: str, scales: Scales | None = None) -> Analysis:
    def follow(tree: StrategyTree, types_may_change: bool) -> Flow:
        flow = _StratFlow(source, tree.lookback, scales, types_may_change)
        flow.declare_lasting(tree.declarations, writes_of(tree.body))
        flow.block(tree.body)
        return flow

    return analysis.analyse(source, parse, lambda errors: StratParser(source, errors), follow)


class _StratFlow(Flow):
    def __init__(self, source: str, lookback: int, scales: Scales | None, may_change: bool) -> None:
        super().__init__(source, types_may_change=may_change)
        self._lookback, self._scales = lookback, scales
        self._has_signalled = False

    def block(self, body: Iterable[Statement]) -> None:
        had_signalled = self._has_signalled
        super().block(body)
        self._has_signalled = had_signalled

    def own_statement(self, node: Statement) -> None:
        self._has_signalled = True

    def suggestion(self, name: str, is_assigned: bool) -> str | None:
        lasting = f"declare it with `var {name} = 0;` to keep it between bars, or else with `let`"
        known = super().suggestion(name, False) or nearest(name, ARGUMENT_COUNTS)
        return known or (lasting if is_assigned else None)

    def call(self, node: Call) -> Fact:
        function = node.function.name
        if len(node.arguments) != ARGUMENT_COUNTS.get(function):
            for argument in node.arguments:
                self.fact_of(argument)
            return UNKNOWN
        if function in INDICATORS:
            self.fuel += window_of(node.arguments[0])
        elif function in FIELDS:
            (offset,) = node.arguments
            self._check_reach(function, self.typed(offset, Kind.INTEGER), offset.span)
        elif self._has_signalled:
            message = f"`{function}()` does not yet reflect the `signal` above it"
            hint = "a signal fills at the next open; to act on it now, keep the side in a variable"
            self.warn("W0203", message, node.span, hint)
        low, high, unit = _RANGES.get(function, _PRICE)
        return Fact(Kind.INTEGER, low, high, node, unit)

    def compared(self, comparison: Comparison) -> bool:
        if not (sides := comparison.with_number()):
            return False
        _, fact, _, number = sides
        span = comparison.node.span
        if fact.call and fact.call.function.name == "rsi" and 0 < number <= 100:
            message = f"`rsi` is in hundredths, so {number} here is an RSI of {number / 100:g}"
            self.warn("W0201", message, span, f"write {number * 100} for an RSI of {number}")
            return True
        if fact.unit and number:
            self._warn_of_units(fact.unit, number, span)
            return True
        return False

    def orders_of(self, left: Fact, right: Fact) -> tuple[int, str | None]:
        if left.call and right.call:
            if found := _bounded_by(left.call, right.call):
                return found
            if found := _bounded_by(right.call, left.call):
                return mirrored(found[0]), found[1]
        return ANY_ORDER, None

    def _check_reach(self, function: str, offset: Fact, span: Span) -> None:
        lookback, is_exact = self._lookback, offset.low == offset.high
        worst = offset.low if offset.low < 0 else offset.high
        if 0 <= worst <= lookback:
            return
        is_written = self.source[span[0] : span[1]].strip("(-) ")[:1].isdigit()
        if is_exact and (is_written or not self.guards):
            self.findings.append(out_of_reach(function, lookback, span, worst))
        elif self.guards == self.loop_guards and abs(worst) < 2**31 and not self.unbounded:
            fault = out_of_reach(function, lookback, span, worst)
            self.warn("W0204", f"this offset can reach {worst}: {fault.message}", span, fault.help)

    def _warn_of_units(self, unit: str, number: int, span: Span) -> None:
        if unit == "price":
            worth = _scaled(number, self._scales.price_decimals if self._scales else 2)
            basis = "on these candles" if self._scales else "if a tick is a cent"
            message = f"prices are in ticks: {number} ticks is {worth} {basis}"
            hint = "a share of a price works on any asset: `close(0) * 100 > sma(20) * 102`"
        else:
            decimals = self._scales.volume_decimals if self._scales else None
            worth = "depends on the candle file's decimals"
            if decimals is not None:
                worth = f"is {_scaled(number, decimals)} on these candles"
            message = f"volumes are in the data's finest unit: what {number} stands for {worth}"
            hint = "another volume works on any asset: `volume(0) > 2 * volume(1)`"
        self.warn("W0202", message, span, hint)


def _bounded_by(price: Call, limit: Call) -> tuple[int, str] | None:
    """How a bar's price must stand to a high or a low that takes that bar in."""
    name, extreme = price.function.name, limit.function.name
    if name not in _BAR_PRICES or extreme not in ("high", "low", "highest", "lowest"):
        return None
    offset, reach = price.arguments[0], limit.arguments[0]
    if not (isinstance(offset, Literal) and isinstance(reach, Literal)):
        return None
    orders = EQUAL | (LESS if extreme.startswith("high") else GREATER)
    if extreme in _BAR_PRICES:
        return (
            (orders, "a bar's prices lie between its low and its high")
            if offset.value == reach.value
            else None
        )
    if int(offset.value) >= int(reach.value):
        return None
    field, test = ("high", ">=") if extreme == "highest" else ("low", "<=")
    return orders, (
        f"the window of `{extreme}` holds the current bar: write `{field}(0) {test} "
        f"{extreme}({reach.value})`, or compare with a `var` that keeps the last bar's `{extreme}`"
    )


def _scaled(count: int, decimals: int) -> str:
    return f"{Decimal(count).scaleb(-decimals):,f}"
