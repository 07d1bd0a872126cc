"""The checks that a user can add. A model never sees one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kit.text import excerpt
from languages.applite.rewards import hollow_app, script_grader
from languages.applite.script import Step
from languages.prooflite.rewards import output_grader
from languages.record import Conditions, Language
from languages.rewards import Grader, Score
from languages.stratlite.rewards import verify_on
from litetui.errors import UserError

_VALUE = re.compile(r"-?[0-9]{1,19}|true|false")


@dataclass(frozen=True)
class Check:
    grade: Grader
    # What passing it establishes, and no more.
    established: str
    # What the user gave, for a receipt.
    given: Mapping[str, object]
    script: Sequence[Step] = ()


def check_for(
    language: Language, conditions: Conditions, expected: str | None, script: Sequence[Step] | None
) -> Check | None:
    """A strategy's check is the user's own candles, if there are any."""
    for value, owner, what in (
        (expected, "prooflite", "an expected output"),
        (script, "applite", "a script"),
    ):
        if value is not None and language.name != owner:
            raise UserError(f"{what} is a check for {owner}, not {language.name}")
    if expected is not None:
        values = _values(expected)
        return Check(
            output_grader(values, conditions), f"it prints {excerpt(values)}", {"expect": values}
        )
    if script is not None:
        grade = script_grader(script, conditions)
        is_weak = grade(hollow_app(script)).rung == "ok"
        caveat = ", as an app of fixed labels would too (a `hides` step tells them apart)" * is_weak
        given = {"script": [step.record() for step in script]}
        return Check(grade, f"it passes your script of {len(script)} steps{caveat}", given, script)
    if language.needs_market and not conditions.required_market.synthetic:
        name = conditions.required_market.name
        established = (
            f"it clears the gate on {name}; its rules were not checked against your intent"
        )
        return Check(lambda source: _on_candles(source, conditions), established, {"gate": True})
    return None


def _values(expected: str) -> str:
    # A shell passes \n as two characters.
    text = expected.lower().replace("\\n", " ")
    if grouped := re.search(r"(?<![\d,])\d{1,3}(,\d{3})+(?![\d,])", text):
        raise UserError(
            f"is {excerpt(grouped[0])} one number or several? Leave out its commas, or add spaces"
        )
    values = text.replace(",", " ").split()
    if wrong := next(
        (each for each in values if not _VALUE.fullmatch(each)), None if values else "nothing"
    ):
        raise UserError(
            f"prooflite prints whole numbers, true and false, so it cannot print {excerpt(wrong)}"
        )
    return " ".join(each if each.isalpha() else str(int(each)) for each in values)


def _on_candles(source: str, conditions: Conditions) -> Score:
    market = conditions.required_market
    verdict = verify_on(market, source, range(len(market.series)), conditions)
    if verdict.error:
        return Score.stopped(source, verdict.error)
    return Score(verdict.rejection or "ok", verdict.reason)
