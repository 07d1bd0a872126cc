"""Writes a script for an app: a walk through each way that its events and screens can go."""

from collections import deque
from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from languages.applite.app import App
from languages.applite.grammar import parse
from languages.applite.nodes import Button, Input, Leaf, leaves
from languages.applite.recording import assertions
from languages.applite.rewards import perform
from languages.applite.script import Step
from languages.core.grammar import EQUALITY
from languages.core.tree import Binary, Literal, Value, find_all

_MOST_EVENTS, _CLOSING_EVENTS = 60, 5
_PRESSES_IN_A_ROW = 20
_TRIES_PER_SEARCH = 500
_TEXTS = ("Ada", "blue sky", "")


class _Place(NamedTuple):
    state: Mapping[str, Value]
    shown: list[Leaf]
    # From the start of the app.
    events: tuple[Step, ...]


def compared_texts(source: str) -> list[str]:
    """The strings that an app tests for, which are worth typing."""
    tests = [node for node in find_all(parse(source), Binary) if node.operator in EQUALITY]
    sides = (side for node in tests for side in (node.left, node.right))
    values = (side.value for side in sides if isinstance(side, Literal))
    return [*dict.fromkeys(value for value in values if isinstance(value, str))]


def write_script(source: str, random: Random) -> list[Step]:
    """Raises at a fault."""
    app = App(source)
    shown = [*leaves(app.render())]
    script = assertions([], shown)
    for event in _Explorer(source, random).walk():
        perform(event, app, shown)
        before, shown = shown, [*leaves(app.render())]
        script += [event, *assertions(before, shown)]
    return script


class _Explorer:
    def __init__(self, source: str, random: Random) -> None:
        self._app, self._random = App(source, profiled=True), random
        self._texts = [*dict.fromkeys([*_TEXTS, *compared_texts(source)])]
        # Each event, with which nodes it and the render after it ran.
        self._paths: set[tuple[Step, tuple[bool, ...]]] = set()

    def walk(self) -> tuple[Step, ...]:
        place = _Place(self._app.state, [*leaves(self._app.render())], ())
        while len(place.events) < _MOST_EVENTS and (found := self._nearest_new_path(place)):
            place = found
        for _ in range(_CLOSING_EVENTS):
            for event in self._events(place)[:1]:
                place, _ = self._take(place, event)
        return place.events

    def _nearest_new_path(self, start: _Place) -> _Place | None:
        waiting, visited, tries = deque([start]), {(*start.state.values(),)}, 0
        while waiting and tries < _TRIES_PER_SEARCH:
            for place, is_new in self._steps_from(waiting.popleft()):
                if is_new:
                    return place
                tries += 1
                if (state := (*place.state.values(),)) not in visited:
                    visited.add(state)
                    waiting.append(place)
        return None

    def _steps_from(self, start: _Place) -> Iterator[tuple[_Place, bool]]:
        """Each event once, then each again and again, which is how limits are met."""
        going = [(start, event) for event in self._events(start)]
        for _ in range(_PRESSES_IN_A_ROW):
            further = []
            for place, event in going:
                reached, is_new = self._take(place, event)
                yield reached, is_new
                if reached.state != place.state and event in self._events(reached):
                    further.append((reached, event))
            going = further

    def _events(self, place: _Place) -> list[Step]:
        inputs = range(sum(isinstance(node, Input) for node in place.shown))
        events = [Step("click", node.text) for node in place.shown if isinstance(node, Button)]
        events += [Step("type", text, field) for field in inputs for text in self._texts]
        self._random.shuffle(events)
        return events

    def _take(self, place: _Place, event: Step) -> tuple[_Place, bool]:
        app = self._app
        app.restore(place.state)
        before = app.profile()
        perform(event, app, place.shown)
        shown = [*leaves(app.render())]
        path = event, tuple(a.runs > b.runs for a, b in zip(app.profile(), before, strict=True))
        is_new = path not in self._paths
        self._paths.add(path)
        return _Place(app.state, shown, (*place.events, event)), is_new
