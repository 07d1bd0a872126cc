"""Turns what a person does to an app into a script that checks what they saw."""

from collections.abc import Sequence

from languages.applite.app import AppEvent, Click
from languages.applite.nodes import Button, Input, Label, Leaf, Node, leaves
from languages.applite.script import Step
from languages.rewards import BadTask


class Recording:
    def __init__(self, nodes: list[Node]) -> None:
        """`nodes` is what the app shows at its start."""
        self._screens = [[*leaves(nodes)]]
        self.events: list[Step] = []

    def add(self, event: AppEvent, nodes: list[Node]) -> None:
        """Takes an event that succeeded, and the screen after it."""
        step = self._step(event)
        last = self.events[-1] if self.events else None
        if step.action == "type" and last and (last.action, last.field) == ("type", step.field):
            # Each keystroke replaces the whole text, so only the last counts.
            del self.events[-1], self._screens[-1]
        self.events.append(step)
        self._screens.append([*leaves(nodes)])

    def script(self) -> list[Step]:
        steps = assertions([], self._screens[0])
        for event, before, after in zip(
            self.events, self._screens, self._screens[1:], strict=False
        ):
            steps += [event, *assertions(before, after)]
        return steps

    def _step(self, event: AppEvent) -> Step:
        shown = self._screens[-1]
        if not isinstance(event, Click):
            states = [node.state for node in shown if isinstance(node, Input)]
            return Step("type", event.text, states.index(event.state))
        buttons = [node for node in shown if isinstance(node, Button)]
        caption = next(each.text for each in buttons if each.number == event.button)
        if next(each.number for each in buttons if each.text == caption) != event.button:
            raise BadTask(f'a script can press only the first button that says "{caption}"')
        return Step("click", caption)


def assertions(before: Sequence[Leaf], after: Sequence[Leaf]) -> list[Step]:
    """That each label shows, and that those which have gone do not."""
    old, new = ([n.text for n in shown if isinstance(n, Label)] for shown in (before, after))
    gone = [text for text in old if not any(text in label for label in new)]
    exact = [Step("assert_exact", text) for text in new if text]
    return [*dict.fromkeys(exact + [Step("assert_hides", text) for text in gone if text])]
