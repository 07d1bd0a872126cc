"""Presses an app's buttons and fills its inputs, to see what it does.

Events are chosen by caption and position, so two apps that look and act alike get the same ones.
A probe tries a fixed number of events. It does not reach every state.
"""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from kit import DiagnosticError
from languages.applite.app import App, AppEvent, Click, Type
from languages.applite.nodes import Button, Input, Label, Leaf, leaves
from languages.applite.script import Step

# Enough presses in a row to meet the limits that small apps have.
_PRESSES_IN_A_ROW = 12
_MOST_CONTROLS_REPEATED = 8
_MIXED_EVENTS = 40
_TEXTS = ("Ada", "", "hello there", "42")

Screen = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]


def probe(app: App) -> Iterator[Screen]:
    """What shows at first, and after each event. Raises at the first fault."""
    return (_screen(shown) for _, shown in _walk(app))


def probe_steps(app: App) -> list[Step]:
    """The probe's events, up to any fault."""
    steps: list[Step] = []
    with suppress(DiagnosticError):
        for step, _ in _walk(app):
            steps += [step] if step else []
    return steps


def _walk(app: App) -> Iterator[tuple[Step | None, list[Leaf]]]:
    random = Random(0)
    in_a_row = [n for n in range(_MOST_CONTROLS_REPEATED) for _ in range(_PRESSES_IN_A_ROW)]
    shown = [*leaves(app.render())]
    yield None, shown
    for choice in (*in_a_row, *(random.randrange(1 << 16) for _ in range(_MIXED_EVENTS))):
        if events := _possible_events(shown, random.choice(_TEXTS)):
            step, event = events[choice % len(events)]
            app.handle(event)
            shown = [*leaves(app.render())]
            yield step, shown


def _possible_events(shown: list[Leaf], text: str) -> list[tuple[Step, AppEvent]]:
    buttons = sorted((node for node in shown if isinstance(node, Button)), key=lambda b: b.text)
    inputs = enumerate(node for node in shown if isinstance(node, Input))
    typing = ((Step("type", text, field), Type(node.state, text)) for field, node in inputs)
    return [*typing, *((Step("click", each.text), Click(each.number)) for each in buttons)]


def _screen(shown: list[Leaf]) -> Screen:
    def texts(kind: type[Leaf]) -> list[str]:
        return [node.text for node in shown if isinstance(node, kind)]

    return tuple(texts(Label)), tuple(sorted(texts(Button))), tuple(texts(Input))
