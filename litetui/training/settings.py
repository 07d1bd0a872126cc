"""What a run is asked to do."""

from dataclasses import dataclass, replace
from typing import Literal

LORA_RANK, LORA_SCALE = 16, 2


@dataclass(frozen=True)
class Settings:
    languages: tuple[str, ...] = ()
    reward: Literal["task", "validity"] = "task"
    base: str = "HuggingFaceTB/SmolLM2-360M-Instruct"
    tuning: Literal["lora", "full"] = "lora"
    # The checkpoint that it goes on from, and what that knew. The run keeps its own copy.
    start: str | None = None
    inherited: tuple[str, ...] = ()
    # The user's files by kind, each with a digest of what was read. The run keeps copies.
    inputs: tuple[str, ...] = ()
    seed: int = 0
    # A pattern for the names of the curriculum's families to learn from.
    families: str = "*"
    cold_start_examples: int = 6000
    examples_per_step: int = 8
    rounds: int = 6
    # How many rounds in a row may fail to beat the best.
    patience: int = 2
    # Under the validity reward, the styles share as many samples as these tasks would get.
    tasks_per_round: int = 96
    samples_per_task: int = 8
    validation_tasks: int = 120
    validation_samples: int = 4
    # Limits that keep a quick run quick on a slow machine, where it then learns less.
    cold_start_seconds: float | None = None
    self_play_seconds: float | None = None

    @property
    def known_languages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.languages + self.inherited))

    def learning_rate(self, round_number: int) -> float:
        first, later = (1e-3, 3e-4) if self.tuning == "lora" else (1e-4, 1e-5)
        return later if round_number else first / 2 if self.start else first


ON_PROCESSOR = Settings()
ON_GPU = Settings(
    base="Qwen/Qwen3-0.6B",
    cold_start_examples=48_000,
    examples_per_step=32,
    rounds=8,
    tasks_per_round=768,
    validation_tasks=360,
    validation_samples=8,
)
QUICK = Settings(
    base="HuggingFaceTB/SmolLM2-135M-Instruct",
    cold_start_examples=1600,
    rounds=3,
    tasks_per_round=24,
    validation_tasks=48,
    validation_samples=2,
    cold_start_seconds=240,
    self_play_seconds=180,
)


def preset(*, is_quick: bool, has_gpu: bool, reward: str = "task") -> Settings:
    settings = QUICK if is_quick else ON_GPU if has_gpu else ON_PROCESSOR
    if reward == "task":
        return settings
    # Validity is so easy that a full cold start would leave self-play nothing to teach.
    return replace(settings, reward="validity", cold_start_examples=32 * settings.examples_per_step)
