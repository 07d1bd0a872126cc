"""Compares two apps after every event: those of a script, and then those of a probe."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random

from kit import DiagnosticError
from kit.text import excerpt
from languages.applite.app import App
from languages.applite.exploring import write_script
from languages.applite.nodes import Button, Input, Label, Leaf, leaves
from languages.applite.probing import probe_steps
from languages.applite.rewards import perform
from languages.applite.script import Step

# The labels that say something and the buttons, each in any order, then the inputs' texts.
_Screen = tuple[list[str], list[str], list[str]]


class Mirror:
    def __init__(self, reference: str, script: Sequence[Step]) -> None:
        walks = [script, probe_steps(App(reference))]
        with suppress(DiagnosticError):
            walks.append(write_script(reference, Random(0)))
        events = [[step for step in walk if not step.is_assertion] for walk in walks]
        self._walks = [(each, [*_screens(reference, each)]) for each in events]

    def difference(self, source: str) -> str | None:
        """The first way in which an app shows something else than the reference does."""
        for events, wanted in self._walks:
            shown = _screens(source, events)
            for done, right in enumerate(wanted):
                if (screen := next(shown, None)) != right:
                    when = (
                        f"after {done} event(s), the last {events[done - 1]}"
                        if done
                        else "at first"
                    )
                    return f"{when}, it {_told(screen)}, and the reference {_told(right)}"
        return None


def _screens(source: str, events: Iterable[Step]) -> Iterator[_Screen]:
    """Ends at a fault."""
    try:
        app = App(source)
        yield _screen(shown := [*leaves(app.render())])
        for event in events:
            perform(event, app, shown)
            yield _screen(shown := [*leaves(app.render())])
    except DiagnosticError:
        return


def _screen(shown: list[Leaf]) -> _Screen:
    def texts(kind: type[Leaf]) -> list[str]:
        return [node.text for node in shown if isinstance(node, kind)]

    return sorted(filter(None, texts(Label))), sorted(texts(Button)), texts(Input)


def _told(screen: _Screen | None) -> str:
    if screen is None:
        return "faults"
    return "shows " + excerpt(", ".join(f'"{text}"' for texts in screen for text in texts), 120)
