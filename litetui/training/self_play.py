"""The training loop: a cold start, rounds of sample, verify, admit and fine-tune, then export.

Each round draws from its own seed and starts from the checkpoint before it, so a run that is
resumed loses only the round that it was in.
"""

import time
from collections import Counter
from collections.abc import Callable, Container
from itertools import cycle, islice
from random import Random

from languages.record import RUNGS
from litetui.candles.markets import conditions_for
from litetui.generation.export import Exporter
from litetui.generation.prompt import render_prompt
from litetui.training.base_model import fetch_base
from litetui.training.curriculum import Curriculum, Task
from litetui.training.events import Progress, Round, RunEvent, round_name
from litetui.training.judging import Judged, admit, judge
from litetui.training.run_folder import RunFolder

_COLD_START_RATE, _SELF_PLAY_RATE = 1.5e-3, 1.5e-4


class SelfPlay:
    def __init__(self, run: RunFolder, report: Callable[[RunEvent], None]) -> None:
        self._run, self._settings, self._report = run, run.settings, report
        report(Progress(f"fetching {run.settings.base}"))
        base = fetch_base(run.settings.base)
        self._exporter = Exporter(base)
        report(Progress("loading the model"))
        from litetui.training.policy import Policy

        self._policy = Policy(base, run.settings.seed)
        self._conditions = conditions_for(run.settings.languages)
        self._curricula = [Curriculum(name, self._conditions) for name in run.settings.languages]
        self._validation = self._tasks(run.settings.validation_tasks, self._random("validation"))
        self._kept_out = {task.spec for task in self._validation}

    def finish(self) -> Round:
        """Plays the rounds that remain, then exports the best checkpoint. Gives its round."""
        rounds = self._run.state().rounds
        if rounds:
            self._policy.load(self._run.checkpoint(rounds[-1].number))
        while len(rounds) <= self._settings.rounds and self._has_time_after(rounds[1:]):
            rounds.append(self._play(len(rounds)))
            self._report(rounds[-1])
        best = max(rounds, key=lambda each: (each.solved, each.number))
        self._report(Progress(f"exporting {best.name}"))
        self._policy.load(self._run.checkpoint(best.number))
        weights = self._policy.merged_weights()
        self._exporter.write(self._run.model, weights, self._settings.languages)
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
            tasks = self._tasks(settings.tasks_per_round, random, self._kept_out)
            repeated = [task for task in tasks for _ in range(settings.samples_per_task)]
            samples = self._attempt(repeated, random.getrandbits(63), number, "sampling")
            self._run.save_pool(number, (sample.record() for sample in samples))
        admitted = [(sample.task, sample.source) for sample in admit(samples)]
        # As many references again, so that the model keeps what it did not practise.
        count = len(admitted) if number else settings.cold_start_examples
        taught = [(task, task.reference) for task in self._tasks(count, random, self._kept_out)]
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
        self, tasks: list[Task], seed: int | None, number: int, doing: str
    ) -> list[Judged]:
        phase = self._phase(number, doing)
        self._report(Progress(phase, 0.0))
        prompts = [render_prompt(task.language, task.spec) for task in tasks]
        sources = self._policy.sample(
            prompts, seed, lambda part: self._report(Progress(phase, part))
        )
        return [judge(*pair, self._conditions) for pair in zip(tasks, sources, strict=True)]

    def _fine_tune(self, examples: list[tuple[Task, str]], random: Random, number: int) -> float:
        phase = self._phase(number, "fine-tuning")
        return self._policy.fine_tune(
            [(render_prompt(task.language, task.spec), source) for task, source in examples],
            _SELF_PLAY_RATE if number else _COLD_START_RATE,
            random,
            lambda part, loss: self._report(Progress(phase, part, loss)),
            None if number else self._settings.cold_start_seconds,
        )

    def _phase(self, number: int, doing: str) -> str:
        return f"{round_name(number)} on {self._policy.device.type}: {doing}"

    def _tasks(self, count: int, random: Random, avoiding: Container[str] = ()) -> list[Task]:
        streams = cycle([curriculum.tasks(random, avoiding) for curriculum in self._curricula])
        return [next(stream) for stream in islice(streams, count)]

    def _random(self, purpose: str | int) -> Random:
        return Random(f"{self._settings.seed}/{purpose}")
