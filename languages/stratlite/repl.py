"""The stratlite REPL: a cursor on the candles, which the edited strategy follows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from kit import DiagnosticError, Fuel, History, Machine
from kit.machine import stop_if_set
from languages.backtestlite import Market, Report, backtest
from languages.core.repl import Command, CoreRepl, describe
from languages.core.tree import Value
from languages.record import Reply
from languages.stratlite.builtins import DEFAULT_FUEL, MAX_LOOKBACK, SIDE_NAMES
from languages.stratlite.grammar import StratParser
from languages.stratlite.lowering import StratLowering
from languages.stratlite.session import Holding, Session, Step, run_bar
from languages.stratlite.strategy import compile_strategy

# Late enough for the usual windows to have bars behind them.
_FIRST_CURSOR = 200
_MOST_BARS_STEPPED = 250


class StratRepl(CoreRepl):
    hint = "sma(20)   :step   :trade   :bar 500   :help"
    parser = StratParser

    def __init__(self) -> None:
        super().__init__()
        self._cursor = _FIRST_CURSOR
        self._followed: object = None
        self._session: Session | None = None
        self._last_step = Step(0, evaluated=False)

    def commands(self) -> dict[str, Command]:
        moves = {"step": self._step, "trade": self._next_trade, "bar": self._go_to}
        return {**moves, **super().commands()}

    def loaded(self) -> Reply:
        self._cursor = compile_strategy(self.program).lookback
        return self._describe_bar()

    def visible_variables(self) -> Mapping[str, Value]:
        with suppress(DiagnosticError):
            return {**self._catch_up().variables, **self.variables}
        return self.variables

    def evaluate(self, entry: str) -> Reply:
        reach = min(self._bar, MAX_LOOKBACK)
        body = StratParser(entry, lookback=reach).parse(StratParser.entry)
        self._market.require_data_for(entry)
        holding, theirs = Holding(), {}
        # Asking about the market works even while the edited strategy does not compile.
        with suppress(DiagnosticError):
            session = self._catch_up()
            holding, theirs = session.holding, session.variables
        lowering = StratLowering(reach).lower(body, {**theirs, **self.variables})
        machine, fuel = Machine(lowering.code.finish()), Fuel(self.conditions.fuel_or(DEFAULT_FUEL))
        history = History(self._market.series.rows, self._bar, reach)
        run_bar(machine, history, holding, fuel, self.conditions.cancel)
        value = self.keep(lowering, machine)
        # The strategy's own variables must go on following the cursor.
        self.variables = {k: v for k, v in self.variables.items() if theirs.get(k) != v}
        return Reply(value, fuel.used)

    def reset(self, argument: str) -> Reply:
        """start again"""
        self._cursor = _FIRST_CURSOR
        return super().reset(argument)

    @property
    def _market(self) -> Market:
        assert self.conditions.market
        return self.conditions.market

    @property
    def _bar(self) -> int:
        return min(self._cursor, len(self._market.series) - 1)

    def _step(self, count: str) -> Reply:
        """go forward one bar, or N, and show what the strategy did"""
        return self._move(self._bar, count or "1")

    def _go_to(self, bar: str) -> Reply:
        """go to bar N, counted from 0"""
        return self._move(0, bar or str(self._bar))

    def _next_trade(self, _argument: str) -> Reply:
        """go forward to the next bar on which an order fills"""
        start, holding = self._bar, self._catch_up().holding
        bars: Sequence[int] = range(start + 1, len(self._market.series))
        if report := self._backtest(len(self._market.series)):
            bars = (start + 1 + np.flatnonzero(np.diff(report.positions[start:]))[:1]).tolist()
        for bar in bars:
            self._cursor = bar
            if self._catch_up().holding != holding:
                return self._describe_bar()
        self._cursor = start
        return Reply(f"no order fills after bar {start}")

    def _move(self, origin: int, distance: str) -> Reply:
        last = len(self._market.series) - 1
        if not (distance.isdecimal() and len(distance) < 20 and origin + int(distance) <= last):
            return Reply(refusal=f"give a whole number that lands on a bar from 0 to {last}")
        self._cursor = origin + int(distance)
        return self._describe_bar()

    def _describe_bar(self) -> Reply:
        session, market = self._catch_up(), self._market
        step, (position, entry_price) = self._last_step, session.holding
        did = f"target {SIDE_NAMES[step.target]}" if step.evaluated else "warming up"
        held = SIDE_NAMES[position] + f" from {entry_price}" * bool(position)
        when = "" if market.times is None else f" ({market.when(self._bar)})"
        lines = [
            f"bar {self._bar}{when}: {describe(market.series[self._bar]._asdict())}",
            f"position {held}, {did}, fuel {step.fuel_used}" if self.program.strip() else "",
            describe(session.variables),
            f"rolled back: {step.error}" if step.error else "",
        ]
        return Reply("\n".join(filter(None, lines)))

    def _backtest(self, bars: int) -> Report | None:
        """Far faster than a session, but unlike one it cannot go on past a fault."""
        market, fuel = self._market, self.conditions.fuel_or(DEFAULT_FUEL)
        with suppress(DiagnosticError):
            strategy, cancel = compile_strategy(self.program), self.conditions.cancel
            return backtest(
                strategy,
                market.series,
                market.costs,
                window=range(bars),
                log_trades=True,
                fuel=fuel,
                cancel=cancel,
            )
        return None

    def _catch_up(self) -> Session:
        """The edited strategy, having seen every bar up to the cursor."""
        market, session = self._market, self._session
        following = self.program, market
        if session is None or following != self._followed or session.bars_seen > self._bar + 1:
            market.require_data_for(self.program)
            session = Session(
                compile_strategy(self.program),
                fuel=self.conditions.fuel_or(DEFAULT_FUEL),
                slippage=market.costs.slippage_at,
            )
            self._session, self._followed = session, following
        is_far = self._bar - session.bars_seen > _MOST_BARS_STEPPED
        if is_far and (report := self._backtest(self._bar)):
            side = int(report.positions[-1])
            holding = Holding(side, int(report.log["entry_price"][-1]) if side else 0)
            session.resume(market.series.fields[:, : self._bar], report.registers, holding)
        while session.bars_seen <= self._bar:
            stop_if_set(self.conditions.cancel)
            self._last_step = session.step(self._market.series[session.bars_seen])
        return session
