"""The training loop: a cold start, rounds of sample, verify, admit and fine-tune, then export.

Every random choice has a seed of its own, made from the run's seed and the choice's place. Each
step finds in the folder how far it had got. So a run that is resumed ends as if it had not stopped.
"""

import time
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from random import Random
from statistics import fmean

from languages.record import RUNGS
from litetui.conversion.architecture import Architecture
from litetui.conversion.bundle import ADAPTER, Bundle
from litetui.conversion.export import export
from litetui.conversion.hub import fetch_description, fetch_model
from litetui.conversion.weights import Adapter
from litetui.policy.device import device_name, gauges
from litetui.policy.policy import Policy
from litetui.training.attempts import Attempt, Lesson
from litetui.training.courses import course_for
from litetui.training.events import Loaded, Progress, Round, RunState, round_name
from litetui.training.inputs import Inputs
from litetui.training.judging import Exercise
from litetui.training.reporting import Meter, Report
from litetui.training.run_folder import RunFolder
from litetui.training.settings import LORA_SCALE
from litetui.training.standing import fuel_spectrum, validation_of, warnings_for
from litetui.training.syllabus import Material, Syllabus
from litetui.training.tuning import fine_tune

# A pool is saved after this many samples from each process: a few minutes' worth at most.
SAMPLES_BETWEEN_SAVES = {"cpu": 512, "cuda": 8192}
# Earlier lessons replayed for each sample admitted.
_REPLAYED = 0.5


class _NothingAdmitted(Exception):
    pass


class SelfPlay:
    def __init__(self, run: RunFolder, report: Report) -> None:
        self._run, self._settings, self._report = run, run.settings, report
        settings = run.settings
        self._course = course_for(settings, Inputs.kept_in(run.inputs))
        report(Progress(f"fetching {settings.base}"))
        # Before the weights, so that nothing is downloaded or trained in vain.
        Architecture(fetch_description(settings.base), settings.base)
        self._base = fetch_model(settings.base)
        if settings.start == str(ADAPTER.resolve()):
            Bundle.load().require_base(self._base)
        report(Progress("loading the model"))
        self._policy = Policy(settings.base, settings.tuning == "lora", settings.seed)
        self._team = self._policy.team
        report(Loaded(device_name(self._team.device), self._team.size))
        self._validation = self._course.validation()
        if (played := len(run.state().rounds)) or settings.start:
            self._policy.load(run.checkpoint(played - 1) if played else run.start)

    def finish(self) -> str:
        """Plays the rounds that remain, and exports the selected one. Says how the run ended."""
        run, state = self._run, self._run.state()
        # A kill may have come between a round's end and its pruning.
        run.prune(state)
        try:
            while (reason := self._reason_to_stop(state)) is None:
                state.take(played := self._play(state.rounds))
                self._report(played)
                run.prune(state)
        except _NothingAdmitted as error:
            reason = str(error)
        best = state.selected
        assert best
        export(
            self._base,
            run.model,
            adapter=Adapter(run.checkpoint(best.number), LORA_SCALE),
            languages=self._settings.known_languages,
            progress=self._meter(best.number, "exporting").update,
        )
        return f"{reason}; exported {best.name}, with pass@1 {best.validation.pass_at_1}"

    def _play(self, earlier: Sequence[Round]) -> Round:
        started, number, k = time.monotonic(), len(earlier), self._settings.validation_samples
        attempts, loss = self.practise_and_learn(number)
        # Every round has the same seeds, so that a change in the figures is the model's.
        temperature = self._course.validation_temperature
        checked = self._attempt(self._validation, k, temperature, "validation", number)
        scored = validation_of(checked, k, is_open_ended=self._settings.reward == "validity")
        ladder = Counter(each.rung for each in attempts)
        return Round(
            number,
            {rung: ladder[rung] for rung in RUNGS if attempts},
            sum(each.admitted for each in attempts),
            fuel_spectrum(attempts or checked),
            loss,
            scored,
            warnings_for(scored, earlier),
            time.monotonic() - started,
        )

    def practise_and_learn(self, number: int) -> tuple[list[Attempt], float | None]:
        run, settings = self._run, self._settings
        attempts, lessons = self._practise(number) if number else ([], [])
        if run.checkpoint(number).exists():
            return attempts, self._policy.load(run.checkpoint(number))
        random, loss = self._random("order", number), None
        material = Material(lessons) if number else self._course.cold_start(random)
        syllabus = Syllabus(material, settings.examples_per_step, random)
        if syllabus.steps:
            loss = fine_tune(
                self._policy,
                syllabus,
                settings.learning_rate(number),
                run.midway(number),
                partial(self._meter, number, "fine-tuning"),
                None if number else settings.cold_start_seconds,
                bool(number or settings.start),
            )
        if not number:
            run.save_cold_start(syllabus.bookmark.taught)
        self._policy.save(run.checkpoint(number), loss)
        return attempts, loss

    def _reason_to_stop(self, state: RunState) -> str | None:
        settings, played, best = self._settings, state.rounds[1:], state.selected
        if best is None:
            return None
        if len(played) >= settings.rounds:
            return f"played {len(played)} round(s)"
        if len(played) - best.number >= settings.patience:
            return f"stopped early, since {settings.patience} round(s) did not beat the best"
        needed = sum(each.seconds for each in played + played[-1:])
        return (
            "had no time for another round"
            if needed > (settings.self_play_seconds or needed)
            else None
        )

    def _practise(self, number: int) -> tuple[list[Attempt], list[Lesson]]:
        run, course, random = self._run, self._course, self._random("practice", number)
        self._report(Progress(f"{round_name(number)}: drawing tasks"))
        past = [each for before in range(1, number) for each in run.pool("round", before)]
        validated = [each.rung == "ok" for each in run.pool("validation", number - 1)]
        skill = fmean(validated) if validated else 1.0
        exercises, k = course.practice(number, random, past, skill), self._settings.samples_per_task
        attempts = course.admit(self._attempt(exercises, k, course.temperature, "round", number))
        run.save_pool("round", number, attempts)
        if not (admitted := [each.lesson for each in attempts if each.admitted]):
            raise _NothingAdmitted(
                f"round {number} admitted none of its {len(attempts)} samples, so the model "
                "needs a longer cold start or easier tasks"
            )
        earlier = run.cold_start_lessons() + [each.lesson for each in past if each.admitted]
        replayed = random.sample(earlier, min(len(earlier), round(len(admitted) * _REPLAYED)))
        return attempts, admitted + replayed

    def _attempt(
        self, exercises: Sequence[Exercise], k: int, temperature: float, pool: str, number: int
    ) -> list[Attempt]:
        """Fills whatever the pool still lacks."""
        attempts, wanted = self._run.pool(pool, number), len(exercises) * k
        doing, seed = ("sampling", number) if pool == "round" else ("validating", pool)
        meter = self._meter(number, doing, len(attempts) / wanted)
        at_once = max(1, SAMPLES_BETWEEN_SAVES[self._team.device.type] * self._team.size // k) * k
        # Samples often repeat.
        judged = cache(Exercise.attempt)

        def report(share: float, tokens: int) -> None:
            meter.update((len(attempts) + share * len(places)) / wanted, tokens)

        while places := range(len(attempts), min(len(attempts) + at_once, wanted)):
            asked = [exercises[place // k] for place in places]
            draws = [
                ((each.language, each.spec), f"{self._settings.seed}/{seed}/{place}")
                for each, place in zip(asked, places, strict=True)
            ]
            written = self._policy.sample(draws, temperature, report)
            attempts += [judged(each, *text) for each, text in zip(asked, written, strict=True)]
            self._run.save_pool(pool, number, attempts)
        return attempts

    def _meter(self, number: int, doing: str, done: float = 0.0) -> Meter:
        read_gauges = partial(gauges, self._team.device)
        return Meter(f"{round_name(number)}: {doing}", self._report, read_gauges, done)

    def _random(self, *place: object) -> Random:
        return Random(repr((self._settings.seed, *place)))
