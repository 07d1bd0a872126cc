"""Presses an app's buttons and fills its inputs, to see what it does.

Events are chosen by caption and position, so two apps that look and act alike get the same ones.
A probe tries a fixed number of events. It does not reach every state.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from operator import attrgetter
from random import Random
from typing import NamedTuple

from kit import DiagnosticError
from languages.applite.app import App
from languages.applite.nodes import Button, Input, Label, Leaf, leaves
from languages.applite.script import Step
from languages.core.tree import Value

# Enough presses in a row to meet the limits that small apps have.
_PRESSES_IN_A_ROW = 12
_MOST_CONTROLS_REPEATED = 8
_MIXED_EVENTS = 40
_TEXTS = ("Ada", "", "hello there", "42")

Screen = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
_State = tuple[Value, ...]
_text = attrgetter("text")


class _View(NamedTuple):
    state: _State
    screen: Screen
    # The inputs in reading order, then the buttons by caption.
    controls: list[Input | Button]


def probe(app: App) -> Iterator[Screen]:
    """What shows at first, and after each event. Raises at the first fault."""
    return (screen for _, screen in _walk(app))


def probe_steps(app: App) -> list[Step]:
    """The probe's events, up to any fault."""
    steps: list[Step] = []
    with suppress(DiagnosticError):
        for step, _ in _walk(app):
            steps += [step] if step else []
    return steps


def _walk(app: App) -> Iterator[tuple[Step | None, Screen]]:
    # An app's state decides all that it shows and does, so nothing is run twice.
    views: dict[_State, _View] = {}
    reached: dict[tuple[_State, int, str], tuple[Step, _View]] = {}

    def current() -> _View:
        if (state := (*app.state.values(),)) not in views:
            views[state] = _view(state, [*leaves(app.render())])
        return views[state]

    view = current()
    yield None, view.screen
    for choice, text in _choices():
        if not view.controls:
            return
        number = choice % len(view.controls)
        control = view.controls[number]
        move = view.state, number, text if isinstance(control, Input) else ""
        if move not in reached:
            app.restore(dict(zip(app.state, view.state, strict=True)))
            if isinstance(control, Input):
                app.type(control.state, text)
                reached[move] = Step("type", text, number), current()
            else:
                app.click(control.number)
                reached[move] = Step("click", control.text), current()
        step, view = reached[move]
        yield step, view.screen


@cache
def _choices() -> list[tuple[int, str]]:
    """For each event, which control it is for, and what is typed if that is an input."""
    random = Random(0)
    in_a_row = [n for n in range(_MOST_CONTROLS_REPEATED) for _ in range(_PRESSES_IN_A_ROW)]
    mixed = [random.randrange(1 << 16) for _ in range(_MIXED_EVENTS)]
    return [(choice, random.choice(_TEXTS)) for choice in in_a_row + mixed]


def _view(state: _State, shown: list[Leaf]) -> _View:
    inputs = [node for node in shown if isinstance(node, Input)]
    buttons = sorted((node for node in shown if isinstance(node, Button)), key=_text)
    labels = (node.text for node in shown if isinstance(node, Label))
    screen = tuple(labels), tuple(map(_text, buttons)), tuple(map(_text, inputs))
    return _View(state, screen, [*inputs, *buttons])
