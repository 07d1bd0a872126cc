"""The open-ended requests for strategies, each with a check that a sample does what it names."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from languages.core.tree import Assign, Call, If, Let, Name, Repeat, Statement, find_all
from languages.rewards import Score, Style
from languages.stratlite.grammar import Signal, parse, window_of

# Rare is at most one round trip in this many bars.
BARS_PER_RARE_TRADE = 40
_SIGNALS = "signal"


@dataclass(frozen=True)
class Influences:
    """What can change a strategy's signals. Code that feeds no signal does not count."""

    calls: list[Call]
    # The `var`s among them that are ever assigned.
    state: set[str]
    sides: set[str]

    def use(self, *functions: str) -> bool:
        return {call.function.name for call in self.calls}.issuperset(functions)

    def windows(self, function: str) -> set[int]:
        return {window_of(c.arguments[0]) for c in self.calls if c.function.name == function}


def influences(source: str) -> Influences:
    tree = parse(source)
    # By variable, or under a keyword for the signals: what it is set from, or set under.
    sources: defaultdict[str, list[object]] = defaultdict(list)

    def visit(body: list[Statement]) -> set[str]:
        targets: set[str] = set()
        for node in body:
            tests: object = ()
            if isinstance(node, Let | Assign):
                inside, tests = {node.target.name}, node.value
            elif isinstance(node, Repeat):
                inside, tests = visit(node.body), node.count
            elif isinstance(node, If):
                inside = visit(node.otherwise).union(*(visit(block) for _, block in node.arms))
                tests = [condition for condition, _ in node.arms]
            else:
                inside = {_SIGNALS}
            for target in inside:
                sources[target].append(tests)
            targets |= inside
        return targets

    visit(tree.body)
    reached, waiting, calls, seen = {_SIGNALS}, [_SIGNALS], list[Call](), set[int]()
    while waiting:
        fresh = [each for each in sources[waiting.pop()] if id(each) not in seen]
        seen.update(map(id, fresh))
        calls += find_all(fresh, Call)
        waiting += (names := {each.name for each in find_all(fresh, Name)} - reached)
        reached |= names
    declared = {each.target.name for each in tree.declarations}
    state = {name for name in declared & reached if sources[name]}
    return Influences(calls, state, {each.side for each in find_all(tree.body, Signal)})


def _on_tree(test: Callable[[Influences], object]) -> Callable[[str, Score], bool]:
    return lambda source, _score: bool(test(influences(source)))


def _flat_on_a_range(found: Influences) -> bool:
    return "flat" in found.sides and (found.use("highest", "lowest") or found.use("high", "low"))


def _trades_rarely(_source: str, score: Score) -> bool:
    trades, bars = score.figures.get("trades"), score.figures.get("bars_evaluated")
    return (
        isinstance(trades, int)
        and isinstance(bars, int)
        and (0 < trades * BARS_PER_RARE_TRADE <= bars)
    )


STYLES = (
    Style(
        "trend-following",
        "Write any trend-following strategy on the crossover of a fast and a slow SMA.",
        _on_tree(lambda found: len(found.windows("sma")) > 1),
    ),
    Style(
        "mean-reversion",
        "Write any mean-reversion strategy that trades at RSI extremes.",
        _on_tree(lambda found: found.use("rsi")),
    ),
    Style(
        "breakout",
        "Write any breakout strategy on the channel between the highest high and the lowest low.",
        _on_tree(lambda found: found.use("highest", "lowest")),
    ),
    Style(
        "momentum",
        "Write any EMA momentum strategy that tests its current position.",
        _on_tree(lambda found: found.use("ema", "position")),
    ),
    Style(
        "stateful",
        "Write any strategy with a var that stops it from flipping on every bar.",
        _on_tree(lambda found: found.state),
    ),
    Style(
        "range-filter",
        "Write any strategy that goes flat when the recent range is narrow.",
        _on_tree(_flat_on_a_range),
    ),
    Style(
        "rsi-filter",
        "Write any SMA trend strategy with an RSI filter.",
        _on_tree(lambda found: found.use("rsi", "sma")),
    ),
    Style("conservative", "Write any conservative strategy that trades rarely.", _trades_rarely),
)
