"""What a run is asked to do."""

from dataclasses import dataclass

LORA_RANK, LORA_SCALE = 16, 2


@dataclass(frozen=True)
class Settings:
    languages: tuple[str, ...] = ()
    base: str = "HuggingFaceTB/SmolLM2-360M-Instruct"
    seed: int = 0
    # A pattern for the names of the curriculum's families to learn from.
    families: str = "*"
    cold_start_examples: int = 6000
    rounds: int = 6
    tasks_per_round: int = 96
    samples_per_task: int = 4
    validation_tasks: int = 128
    # Limits that keep a quick run quick on a slow machine, where it then learns less.
    cold_start_seconds: float | None = None
    self_play_seconds: float | None = None


FULL = Settings()
QUICK = Settings(
    base="HuggingFaceTB/SmolLM2-135M-Instruct",
    cold_start_examples=2400,
    rounds=3,
    tasks_per_round=24,
    validation_tasks=48,
    cold_start_seconds=240,
    self_play_seconds=180,
)
