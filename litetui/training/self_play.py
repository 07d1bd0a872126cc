"""The training loop: a cold start, rounds of sample, verify, admit and fine-tune, then export.

Each round draws from its own seed and starts from the checkpoint before it, so a run that is
resumed loses only the round that it was in.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from random import Random

from languages.record import RUNGS
from litetui.conversion.architecture import Architecture
from litetui.conversion.export import export
from litetui.conversion.hub import fetch_description, fetch_model
from litetui.conversion.weights import Adapter
from litetui.curriculum.tasks import Example, examples, task_families, tasks
from litetui.curriculum.validation import validation_tasks
from litetui.errors import UserError
from litetui.generation.prompt import END_OF_TURN, render_prompt
from litetui.training.events import Progress, Round, RunEvent, round_name
from litetui.training.judging import Exercise, Judged, admit, judge
from litetui.training.run_folder import RunFolder
from litetui.training.settings import LORA_SCALE

_COLD_START_RATE, _SELF_PLAY_RATE = 1.5e-3, 1.5e-4


class SelfPlay:
    def __init__(self, run: RunFolder, report: Callable[[RunEvent], None]) -> None:
        settings = run.settings
        self._run, self._settings, self._report = run, settings, report
        self._families = [task_families(name, settings.families) for name in settings.languages]
        report(Progress(f"fetching {settings.base}"))
        # First, so that nothing is downloaded or trained in vain.
        if (
            END_OF_TURN
            not in Architecture(fetch_description(settings.base), settings.base).added_tokens
        ):
            raise UserError(
                f"{settings.base} lacks {END_OF_TURN}, with which our prompts end a turn"
            )
        self._base = fetch_model(settings.base)
        report(Progress("loading the model"))
        from litetui.training.policy import Policy

        self._policy = Policy(self._base, settings.seed)
        held = [
            Exercise(name, task) for name in settings.languages for task in validation_tasks(name)
        ]
        self._validation = Random(0).sample(held, min(len(held), settings.validation_tasks))

    def finish(self) -> Round:
        """Plays the rounds that remain, then exports the best checkpoint. Gives its round."""
        rounds = self._run.state().rounds
        if rounds:
            self._policy.load(self._run.checkpoint(rounds[-1].number))
        while len(rounds) <= self._settings.rounds and self._has_time_after(rounds[1:]):
            rounds.append(self._play(len(rounds)))
            self._report(rounds[-1])
        best = max(rounds, key=lambda each: (each.solved, each.number))
        export(
            self._base,
            self._run.model,
            adapter=Adapter(self._run.checkpoint(best.number), LORA_SCALE),
            languages=self._settings.languages,
            progress=lambda part: self._report(Progress(f"exporting {best.name}", part)),
        )
        return best

    def _has_time_after(self, played: list[Round]) -> bool:
        limit = self._settings.self_play_seconds
        if limit is None or not played:
            return True
        return sum(each.seconds for each in played) + played[-1].seconds <= limit

    def _play(self, number: int) -> Round:
        started, random, settings = time.monotonic(), self._random(number), self._settings
        samples: list[Judged] = []
        if number:
            drawn = islice(tasks(self._examples(random), f"{number}-"), settings.tasks_per_round)
            exercises = [Exercise(example.language, task) for example, task in drawn]
            repeated = [each for each in exercises for _ in range(settings.samples_per_task)]
            samples = self._attempt(repeated, random.getrandbits(63), number, "sampling")
            self._run.save_pool(number, (sample.record() for sample in samples))
        admitted = [(each.exercise.prompt, each.source) for each in admit(samples)]
        # As many references again, so that the model keeps what it did not practise.
        count = len(admitted) if number else settings.cold_start_examples
        taught = [
            (render_prompt(e.language, e.spec), e.program)
            for e in islice(self._examples(random), count)
        ]
        loss = self._fine_tune(admitted + taught, random, number) if count else None

        attempts = self._attempt(self._validation, None, number, "validating")
        self._policy.save(self._run.checkpoint(number))
        ladder = Counter(sample.rung for sample in samples)
        return Round(
            number,
            {rung: ladder[rung] for rung in RUNGS} if samples else {},
            len(admitted),
            loss,
            sum(attempt.rung == "ok" for attempt in attempts),
            len(attempts),
            time.monotonic() - started,
        )

    def _attempt(
        self, exercises: list[Exercise], seed: int | None, number: int, doing: str
    ) -> list[Judged]:
        phase = self._phase(number, doing)
        self._report(Progress(phase, 0.0))
        prompts = [each.prompt for each in exercises]
        sources = self._policy.sample(
            prompts, seed, lambda part: self._report(Progress(phase, part))
        )
        return [judge(*pair) for pair in zip(exercises, sources, strict=True)]

    def _fine_tune(self, pairs: list[tuple[str, str]], random: Random, number: int) -> float:
        phase = self._phase(number, "fine-tuning")
        return self._policy.fine_tune(
            pairs,
            _SELF_PLAY_RATE if number else _COLD_START_RATE,
            random,
            lambda part, loss: self._report(Progress(phase, part, loss)),
            None if number else self._settings.cold_start_seconds,
        )

    def _phase(self, number: int, doing: str) -> str:
        return f"{round_name(number)} on {self._policy.device.type}: {doing}"

    def _examples(self, random: Random) -> Iterator[Example]:
        return map(next, cycle([examples(families, random) for families in self._families]))

    def _random(self, purpose: str | int) -> Random:
        return Random(f"{self._settings.seed}/{purpose}")
