"""The rewards as plain functions, with the signature that TRL's GRPO trainer calls.

Each gives 0, 1/3, 2/3 or 1 for each completion. A task reward reads the dataset's `ref` column,
and `script` for applite. Set `candles` with `functools.partial`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import languages
from languages.backtestlite import Costs
from languages.record import Conditions
from litetui.candles.markets import load_market
from litetui.scoring.task_files import task_with

# Text, or in a conversational dataset, the messages that the model added.
Completion = str | Sequence[Mapping[str, Any]]


def prooflite_rich(prompts: object, completions: Sequence[Completion], **_: Any) -> list[float]:
    return _validity("prooflite", completions, Conditions())


def stratlite_validity(
    prompts: object, completions: Sequence[Completion], candles: str | Sequence[str] = (), **_: Any
) -> list[float]:
    """On the train window of the candle files, or else of the bundled sample."""
    paths = (candles,) if isinstance(candles, str) else tuple(candles)
    return _validity("stratlite", completions, _protocol(paths))


def prooflite_task(
    prompts: object, completions: Sequence[Completion], ref: Sequence[str], **_: Any
) -> list[float]:
    return _correctness("prooflite", completions, ref, [None] * len(ref))


def stratlite_task(
    prompts: object, completions: Sequence[Completion], ref: Sequence[str], **_: Any
) -> list[float]:
    return _correctness("stratlite", completions, ref, [None] * len(ref))


def applite_task(
    prompts: object,
    completions: Sequence[Completion],
    ref: Sequence[str],
    script: Sequence[object],
    **_: Any,
) -> list[float]:
    return _correctness("applite", completions, ref, [*map(_without_padding, script)])


def _validity(name: str, completions: Sequence[Completion], conditions: Conditions) -> list[float]:
    rewards = languages.find(name).rewards
    return [rewards.score_validity(_text(each), conditions).value for each in completions]


def _correctness(
    name: str, completions: Sequence[Completion], refs: Sequence[str], scripts: Sequence[object]
) -> list[float]:
    rewards, values, last = languages.find(name).rewards, [], None
    for completion, *task in zip(completions, refs, scripts, strict=True):
        # The completions of one prompt come together.
        if task != last:
            ref, script = last = task
            grade = rewards.grader(task_with("", "", str(ref), None, script), Conditions())
        values.append(grade(_text(completion)).value)
    return values


def _text(completion: Completion) -> str:
    if isinstance(completion, str):
        return completion
    return str(completion[-1].get("content") or "") if completion else ""


def _without_padding(script: object) -> object:
    """A dataset gives every step the keys of all the others, set to None."""
    if not isinstance(script, list):
        return script
    return [{key: value for key, value in step.items() if value is not None} for step in script]


@lru_cache(maxsize=4)
def _protocol(paths: tuple[str, ...]) -> Conditions:
    market, _ = load_market([*map(str, paths)])
    return Conditions(market=replace(market, costs=Costs.of_protocol(market.series)))
