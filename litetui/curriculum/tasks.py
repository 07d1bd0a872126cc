"""Verified tasks and style examples, as many as are wanted. Nothing unverified leaves here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from random import Random

import languages
from kit import DiagnosticError
from languages.applite.exploring import write_script
from languages.applite.rewards import hollow_app, script_grader
from languages.backtestlite.verifier import MIN_TRADES
from languages.record import Conditions
from languages.rewards import Style, Task
from languages.stratlite.grammar import parse
from languages.stratlite.trials import run_from, trial_markets
from litetui.curriculum.families import Draft, Family, load_families
from litetui.curriculum.notation import Unmet
from litetui.errors import UserError

_DRAWS_PER_TASK = 30
# A longer answer would teach nothing more, and cost its tokens in every pool.
_MOST_LINES = 120


class WrongFamily(Exception):
    """A family's program disagrees with its own answer: a mistake in the data."""


@dataclass(frozen=True)
class Example:
    language: str
    family: str
    spec: str
    program: str

    def task(self, identity: str) -> Task | None:
        """With its check, which for an app is slow to write. None if a hollow app would pass it."""
        if self.language != "applite":
            return Task(identity, self.spec, self.program)
        try:
            script = write_script(self.program, Random(self.spec))
        except DiagnosticError:
            return None
        is_hollow = script_grader(script, Conditions())(hollow_app(script)).rung == "ok"
        return None if is_hollow else Task(identity, self.spec, self.program, script=script)


def draw(family: Family, random: Random) -> Example | None:
    """One try."""
    try:
        return verified(family, family.draft(random))
    except Unmet:
        return None


def verified(family: Family, draft: Draft) -> Example | None:
    """None if the values gave, say, an overflow or a strategy that never trades."""
    try:
        is_sound = _CHECKS[family.language](draft)
    except (DiagnosticError, WrongFamily) as error:
        if isinstance(error, DiagnosticError) and error.diagnostic.code in ("E0204", "E0206"):
            return None
        raise WrongFamily(f"{family.language}/{family.name}: {error}") from error
    return Example(family.language, family.name, draft.spec, draft.program) if is_sound else None


def draw_from(family: Family, random: Random) -> Example | None:
    return next(filter(None, (draw(family, random) for _ in range(_DRAWS_PER_TASK))), None)


def task_families(language: str, pattern: str = "*") -> list[Family]:
    named = [each for each in load_families(language) if fnmatch(each.name, pattern)]
    if not (families := [each for each in named if "specs" in each.table]):
        raise UserError(f"no {language} family matches {pattern}")
    return families


def examples(families: Sequence[Family], random: Random) -> Iterator[Example]:
    """An endless stream, which gives each family its share of every pass."""
    while families:
        turns = [f for f in families for _ in range(int(f.weight + random.random()))]
        random.shuffle(turns)
        yield from filter(None, (draw_from(family, random) for family in turns))


def tasks(stream: Iterable[Example], prefix: str) -> Iterator[tuple[Example, Task]]:
    """Numbered from 0, after `prefix`."""
    number = 0
    for example in stream:
        if task := example.task(f"{prefix}{number}"):
            number += 1
            yield example, task


def style_examples(
    language: str, style: Style, conditions: Conditions, random: Random
) -> Iterator[Example]:
    """An endless stream of programs that earn the validity reward and do what `style` names."""
    rewards = languages.find(language).rewards
    families = [f for f in load_families(language) if style.name in f.table.get("styles", ())]
    misses = 0
    for example in examples(families, random):
        score = rewards.score_validity(example.program, conditions)
        follows = style.is_followed or (lambda _source, _score: True)
        misses = 0 if score.rung == "ok" and follows(example.program, score) else misses + 1
        if not misses:
            yield Example(language, example.family, style.spec, example.program)
        elif misses > 2000:
            raise UserError(f"no example of the {style.name} style passes on these candles")


def _prints_its_answer(draft: Draft) -> bool:
    outcome = languages.find("prooflite").examine(draft.program, Conditions())
    if outcome.error:
        raise DiagnosticError(outcome.error)
    if outcome.text.split() != draft.answer and not outcome.notice:
        printed, answer = outcome.text.split()[:9], (draft.answer or [])[:9]
        raise WrongFamily(f"`{draft.spec}` prints {printed}, and its answer is {answer}")
    return 0 < len(draft.answer or ()) <= _MOST_LINES


def _trades_on_every_series(draft: Draft) -> bool:
    source, conditions = draft.program, Conditions()
    first = parse(source).lookback
    reports = (run_from(source, first, each, conditions) for each in trial_markets(conditions))
    return all(report.trades > MIN_TRADES for report in reports)


def _responds(draft: Draft) -> bool:
    outcome = languages.find("applite").examine(draft.program, Conditions())
    if outcome.error:
        raise DiagnosticError(outcome.error)
    return outcome.rung == "ok"


_CHECKS: dict[str, Callable[[Draft], bool]] = {
    "prooflite": _prints_its_answer,
    "stratlite": _trades_on_every_series,
    "applite": _responds,
}
