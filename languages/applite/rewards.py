"""applite's reward: passing a task's event script."""

from collections.abc import Sequence

from kit import DiagnosticError
from kit.text import excerpt
from languages.applite.app import App
from languages.applite.grammar import LabelWidget, parse
from languages.applite.limits import DEFAULT_FUEL
from languages.applite.nodes import Button, Input, Label, Leaf, leaves
from languages.applite.script import Step
from languages.core.tree import If, Literal, find_all
from languages.record import Conditions
from languages.rewards import BadTask, CheatFinder, Grader, Rewards, Score, Task, failing_reference


def script_grader(script: Sequence[Step], conditions: Conditions) -> Grader:
    def doing(number: int) -> str:
        return f"step {number}, {excerpt(str(script[number - 1]), 60)}: " if number else ""

    def grade(source: str) -> Score:
        number = 0
        try:
            app = App(source, fuel=conditions.fuel_or(DEFAULT_FUEL), cancel=conditions.cancel)
            shown, fuel = [*leaves(app.render())], app.fuel.used
            for number, step in enumerate(script, 1):
                if miss := perform(step, app, shown):
                    return Score("gate", doing(number) + miss, fuel)
                if not step.is_assertion:
                    fuel = max(fuel, app.fuel.used)
                    shown = [*leaves(app.render())]
                    fuel = max(fuel, app.fuel.used)
        except DiagnosticError as fault:
            return Score.stopped(source, fault.diagnostic, doing(number))
        return Score("ok", "", fuel, {"literal": _shows_only_literals(source)})

    return grade


def perform(step: Step, app: App, shown: Sequence[Leaf]) -> str | None:
    """Takes one step on an app that is showing `shown`. Gives why it could not, if it could not."""
    if step.action == "click":
        buttons = [node for node in shown if isinstance(node, Button)]
        if pressed := next((each for each in buttons if each.text == step.text), None):
            app.click(pressed.number)
            return None
        return f"the visible buttons are {_quoted([each.text for each in buttons])}"
    if step.action == "type":
        inputs = [node for node in shown if isinstance(node, Input)]
        if step.field < len(inputs):
            app.type(inputs[step.field].state, step.text)
            return None
        return f"{len(inputs)} input(s) are visible"
    labels = [node.text for node in shown if isinstance(node, Label)]
    if step.action == "assert_exact":
        holds = step.text in labels
    else:
        holds = any(step.text in label for label in labels) == (step.action == "assert_shows")
    return None if holds else f"the labels are {_quoted(labels)}"


def hollow_app(script: Sequence[Step]) -> str:
    """Fixed labels with all that the script looks for, idle buttons, and unused inputs."""

    def strings(*actions: str) -> list[str]:
        return [*dict.fromkeys(_literal(step.text) for step in script if step.action in actions)]

    inputs = max((step.field + 1 for step in script if step.action == "type"), default=0)
    labels = "".join(f"label {text};" for text in strings("assert_exact", "assert_shows"))
    buttons = "".join(f"button {text} {{}}" for text in strings("click"))
    return f'state typed = "";{"input typed;" * inputs}{labels}{buttons}'


def _task_grader(task: Task, conditions: Conditions) -> Grader:
    if not task.script:
        raise BadTask("an applite task needs a `script`")
    grade = script_grader(task.script, conditions)
    if (score := grade(task.ref)).rung != "ok":
        raise failing_reference(score)
    return grade


def _cheat_finder(task: Task) -> CheatFinder:
    # Late, because it is built on this module.
    from languages.applite.mirroring import Mirror

    return Mirror(task.ref, task.script).difference


def _shows_only_literals(source: str) -> bool:
    widgets = parse(source).widgets
    is_switched = any(find_all(each, LabelWidget) for each in find_all(widgets, If))
    labels = find_all(widgets, LabelWidget)
    return not is_switched and all(isinstance(label.value, Literal) for label in labels)


def _literal(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'


def _quoted(texts: list[str]) -> str:
    return excerpt(", ".join(f'"{text}"' for text in texts[:20]), 120) or "none"


REWARDS = Rewards(
    task_grader=_task_grader,
    hollow_answers=lambda task: [hollow_app(task.script)],
    hollow_name="an app of fixed labels and idle buttons",
    cheat_finder=_cheat_finder,
)
