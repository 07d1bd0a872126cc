"""What a run would train on, how it should tune there, and about how long it would take."""

import json
import subprocess
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal

from litetui.errors import UserError
from litetui.processes import module_command
from litetui.training.settings import Settings

_LIBRARIES = ("torch", "transformers", "peft", "accelerate")
# An fp32 weight, its gradient and two moments, and its bf16 copy under autocast.
_BYTES_PER_TUNED_WEIGHT = 18
_BYTES_FOR_BATCHES = 5 << 30

_TOKENS_PER_EXAMPLE, _TOKENS_PER_SAMPLE = 115, 70
# Operations for each weight and token, at the speed of a plain matrix product. Fitted on a CPU.
_COST_TO_LEARN, _COST_TO_SAMPLE = 6.0, 4.0
# A step takes this long however fast the device is.
_SECONDS_PER_STEP, _SECONDS_PER_PHASE = 0.1, 15


@dataclass(frozen=True)
class Hardware:
    name: str
    # None without a GPU.
    free_gpu_bytes: int | None
    operations_per_second: float

    @property
    def has_gpu(self) -> bool:
        return self.free_gpu_bytes is not None

    def tuning_for(self, weights: int) -> Literal["lora", "full"]:
        needed = weights * _BYTES_PER_TUNED_WEIGHT + _BYTES_FOR_BATCHES
        return "full" if (self.free_gpu_bytes or 0) >= needed else "lora"

    def seconds_for(self, settings: Settings, weights: int) -> float:
        """If no round is skipped."""
        per_token = weights / self.operations_per_second

        def learning(examples: float) -> float:
            steps = examples / settings.examples_per_step * _SECONDS_PER_STEP
            return steps + examples * _TOKENS_PER_EXAMPLE * _COST_TO_LEARN * per_token

        def sampling(samples: int) -> float:
            return _SECONDS_PER_PHASE + samples * _TOKENS_PER_SAMPLE * _COST_TO_SAMPLE * per_token

        validating = sampling(settings.validation_tasks * settings.validation_samples)
        practising = sampling(settings.tasks_per_round * settings.samples_per_task)
        rounds = settings.rounds * (practising + learning(settings.tasks_per_round) + validating)
        cold_start = learning(settings.cold_start_examples)
        cold_start = min(cold_start, settings.cold_start_seconds or cold_start)
        rounds = min(rounds, settings.self_play_seconds or rounds)
        return cold_start + validating + rounds + _SECONDS_PER_PHASE


def require_training_libraries() -> None:
    if missing := [name for name in _LIBRARIES if find_spec(name) is None]:
        raise UserError(
            f"training needs {', '.join(missing)}: install litetui with its `train` extra, "
            'for example with `pip install ".[train]"` in its folder'
        )


def find_hardware() -> Hardware:
    """Asks a child process, so that torch and its hold on the GPU end with the question."""
    require_training_libraries()
    asked = subprocess.run(module_command("litetui.policy.device"), capture_output=True, text=True)
    if asked.returncode:
        raise UserError(f"torch does not start: {asked.stderr.strip().rpartition(chr(10))[2]}")
    return Hardware(**json.loads(asked.stdout.splitlines()[-1]))
