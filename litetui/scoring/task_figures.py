"""The figures of a pool that answers tasks."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from litetui.generation.ranking import Standing, rank
from litetui.scoring.rates import pass_at
from litetui.scoring.scorer import Scored, Scorer


@dataclass
class _Answers:
    are_right: list[bool] = field(default_factory=list)
    standings: list[Standing] = field(default_factory=list)
    any_padded: bool = False
    literal: int = 0

    @property
    def is_top_right(self) -> bool:
        return any(self.are_right) and self.are_right[rank(self.standings)[0].number]


class TaskTally:
    """Takes samples from a thorough scorer."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._tasks = scorer, scorer.tasks or {}
        self._answers = {name: _Answers() for name in self._tasks}

    def add(self, sample: Scored) -> None:
        record, answers = sample.record, self._answers[str(sample.record["id"])]
        assert sample.standing
        answers.are_right.append(record["class"] == "ok")
        answers.standings.append(sample.standing)
        answers.any_padded |= record.get("padded", False)
        answers.literal += record.get("literal", False)

    def figures(self) -> dict[str, Any]:
        by_tier = defaultdict(list)
        for name, task in self._tasks.items():
            if task.tier:
                by_tier[task.tier].append(name)
        return self._of([*self._tasks]) | {
            "hollow_tasks": sum(map(self._passes_hollow, self._tasks)),
            "unsolved": [name for name, each in self._answers.items() if not any(each.are_right)],
            "tiers": {tier: self._of(names) for tier, names in by_tier.items()},
        }

    def _of(self, names: list[str]) -> dict[str, Any]:
        answers = [self._answers[name] for name in names]
        counts = [(len(each.are_right), sum(each.are_right)) for each in answers]
        fewest = min((samples for samples, _ in counts if samples), default=1)
        ks = sorted({fewest, *(2**power for power in range(fewest.bit_length()))})
        return {
            "tasks": len(names),
            "unanswered": sum(not samples for samples, _ in counts),
            "solved": sum(right > 0 for _, right in counts),
            "top_solved": sum(each.is_top_right for each in answers),
            "padded": sum(each.any_padded and not any(each.are_right) for each in answers),
            "literal_correct": sum(each.literal for each in answers),
            "pass_at_1": pass_at(1, counts).rate,
            "pass_at_k": {str(k): pass_at(k, counts)._asdict() for k in ks},
        }

    def _passes_hollow(self, name: str) -> bool:
        grade = self._scorer.grader(name)
        answers = self._scorer.language.rewards.hollow_answers(self._tasks[name])
        return any(grade(answer).rung == "ok" for answer in answers)
