"""prooflite's rewards: rich output, or the output of a task's reference."""

import re
from itertools import zip_longest

from kit.text import excerpt
from languages.core.tree import Assign, Expression, Let, Literal, Name, Unary, find_all
from languages.prooflite.grammar import Print, parse
from languages.prooflite.runner import CLIPPED, DEFAULT_FUEL, Result, run
from languages.record import Conditions
from languages.rewards import (
    BadTask,
    CheatFinder,
    Grader,
    Rewards,
    Score,
    Style,
    Task,
    failing_reference,
)

RICH_LINES, RICH_FUEL = 3, 30

_STYLES = {
    "arithmetic": "works through some nested arithmetic",
    "else-if": "computes a value and sorts it with an else-if chain",
    "accumulator": "builds up an accumulator in a loop",
    "logic": "explores boolean logic",
    "sequence": "prints a sequence from a loop",
    "state": "carries state through a loop with a branch inside",
    "guard": "guards against division by zero or overflow",
    "loop-in-branch": "runs a loop inside a branch",
}


def rich(source: str, conditions: Conditions) -> Score:
    result = _run(source, conditions)
    if result.error:
        return Score.stopped(source, result.error)
    lines, reason = result.output.splitlines(), ""
    distinct = len(set(lines))
    if distinct < RICH_LINES:
        reason = f"{distinct} distinct line(s), and a rich program prints {RICH_LINES}"
    elif result.fuel_used < RICH_FUEL:
        reason = f"{result.fuel_used} fuel, and a rich program burns {RICH_FUEL}"
    figures = {"distinct": distinct, "lines": len(lines)}
    return Score("gate" if reason else "ok", reason, result.fuel_used, figures)


def output_grader(expected: str, conditions: Conditions) -> Grader:
    wanted = expected.split()

    def grade(source: str) -> Score:
        result = _run(source, conditions)
        if result.error:
            return Score.stopped(source, result.error)
        printed = result.output.split()
        if printed == wanted and not result.clipped:
            return Score("ok", "", result.fuel_used, {"literal": prints_only_literals(source)})
        is_padded = printed[: len(wanted)] == wanted
        reason = "it prints what is wanted, then more" if is_padded else _miss(printed, wanted)
        return Score("gate", reason, result.fuel_used, {"padded": is_padded})

    return grade


def prints_only_literals(source: str) -> bool:
    """Whether each value printed stands in the source, with nothing computed or decided."""
    constants: set[str] = set()

    def is_constant(value: Expression) -> bool:
        while isinstance(value, Unary):
            value = value.operand
        return isinstance(value, Literal) or (isinstance(value, Name) and value.name in constants)

    for node in parse(source):
        if isinstance(node, Let | Assign):
            (constants.add if is_constant(node.value) else constants.discard)(node.target.name)
        elif isinstance(node, Print):
            if not is_constant(node.value):
                return False
        elif find_all(node, Print):
            return False
        else:
            constants -= {each.target.name for each in find_all(node, Assign)}
    return True


def _task_grader(task: Task, conditions: Conditions) -> Grader:
    reference = _run(task.ref, conditions)
    if reference.error:
        raise failing_reference(Score.stopped(task.ref, reference.error))
    if reference.clipped or not reference.output:
        raise BadTask(
            f"for its own `ref`, {CLIPPED if reference.clipped else 'nothing is printed'}"
        )
    return output_grader(reference.output, conditions)


def _cheat_finder(task: Task) -> CheatFinder:
    def numbers(text: str) -> set[str]:
        return set(re.findall(r"\d{3,}", re.sub(r"(?<=\d)[_,](?=\d)", "", text)))

    unearned = numbers(run(task.ref).output) - numbers(f"{task.spec} {task.ref}")
    may_be_literal = prints_only_literals(task.ref)

    def find(source: str) -> str | None:
        if prints_only_literals(source) and not may_be_literal:
            return "it prints only literals"
        recalled = unearned & numbers(source)
        return f"it spells out {min(recalled)}, which it should compute" if recalled else None

    return find


def _run(source: str, conditions: Conditions) -> Result:
    return run(source, fuel=conditions.fuel_or(DEFAULT_FUEL), cancel=conditions.cancel)


def _miss(printed: list[str], wanted: list[str]) -> str:
    pairs = enumerate(zip_longest(printed, wanted), 1)
    line, (got, right) = next((line, pair) for line, pair in pairs if pair[0] != pair[1])
    return f"line {line} of its output is {got or 'missing'}, and should be {excerpt(right)}"


def _literal_answer(task: Task) -> list[str]:
    return ["".join(f"print {value};" for value in run(task.ref).output.split())]


REWARDS = Rewards(
    task_grader=_task_grader,
    hollow_answers=_literal_answer,
    hollow_name="printing the answer as literals",
    cheat_finder=_cheat_finder,
    validity=rich,
    validity_zeros={"distinct": 0, "lines": 0},
    styles=[
        Style(name, f"Write any program that {does}, and prints several different values.")
        for name, does in _STYLES.items()
    ],
)
