"""Turns what a user asks for into a run: a new one, or the one that is already in the folder."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import languages
from litetui.conversion.bundle import ADAPTER, Bundle
from litetui.curriculum.tasks import task_families
from litetui.errors import UserError
from litetui.places import BUNDLED
from litetui.training.hardware import Hardware
from litetui.training.inputs import Inputs, digests
from litetui.training.run_folder import RunFolder
from litetui.training.settings import Settings, preset

# A model that is being continued needs only a reminder of the curriculum.
_REMINDER_STEPS = 50
# Of the default bases, so that a time can be estimated before anything is downloaded.
_WEIGHT_COUNTS = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": 135_000_000,
    "HuggingFaceTB/SmolLM2-360M-Instruct": 362_000_000,
    "Qwen/Qwen3-0.6B": 596_000_000,
}


@dataclass(frozen=True)
class Wish:
    # By their names in `Settings`. `base` may also be a run, a checkpoint or the bundled model.
    choices: dict[str, Any]
    is_quick: bool = False
    inputs: Inputs = field(default_factory=Inputs)

    def settings(self, hardware: Hardware) -> Settings:
        asked = self._asked()
        usual = preset(
            is_quick=self.is_quick, has_gpu=hardware.has_gpu, reward=asked.get("reward", "task")
        )
        if "start" in asked:
            usual = replace(usual, cold_start_examples=_REMINDER_STEPS * usual.examples_per_step)
        # A length that was asked for is not cut short.
        if "rounds" in asked:
            usual = replace(usual, self_play_seconds=None)
        if "cold_start_examples" in asked:
            usual = replace(usual, cold_start_seconds=None)
        settings = replace(usual, **asked)
        self._require_sense(settings)
        if "tuning" in asked or not hardware.has_gpu:
            return settings
        return replace(settings, tuning=hardware.tuning_for(weight_count(settings.base)))

    def run_in(self, path: Path, find_hardware: Callable[[], Hardware]) -> RunFolder:
        files = self.inputs.files()
        if not RunFolder.exists(path):
            if not self.choices.get("languages"):
                raise UserError("name a language to train on, or give --out a run to resume")
            RunFolder.require_unused(path)
            settings = replace(self.settings(find_hardware()), inputs=digests(files))
            return RunFolder.create(path, settings, files)
        run = RunFolder.open(path)
        asked: dict[str, Any] = self.choices | ({"inputs": digests(files)} if files else {})
        if base := asked.pop("base", None):
            # What it began from may since have moved on, or gone.
            began = Path(run.settings.start or run.settings.base)
            place = (ADAPTER if base == BUNDLED else Path(base)).resolve()
            asked |= {} if place == began or place in began.parents[1:2] else {"base": base}
        if differing := [
            key for key, value in asked.items() if getattr(run.settings, key) != value
        ]:
            raise UserError(
                f"the run in {path} differs in its {' and '.join(differing).replace('_', ' ')}: "
                "give only --out to resume it, or choose another folder"
            )
        return run

    def _asked(self) -> dict[str, Any]:
        if "base" not in self.choices:
            return self.choices
        if self.choices["base"] == BUNDLED:
            bundle = Bundle.load()
            return self._going_on(ADAPTER, Settings(tuple(bundle.languages), base=bundle.base))
        path = Path(self.choices["base"])
        if RunFolder.exists(path):
            path = RunFolder.open(path).selected_checkpoint()
        if path.suffix == ".gguf":
            raise UserError(
                "a GGUF file cannot be trained: name its run, or a model's folder or id"
            )
        if not path.is_file():
            # In full, so that the run can be resumed from anywhere.
            return self.choices | ({"base": str(path.resolve())} if path.is_dir() else {})
        return self._going_on(path, RunFolder.of_checkpoint(path).settings)

    def _going_on(self, path: Path, before: Settings) -> dict[str, Any]:
        if self.choices.get("tuning", before.tuning) != before.tuning:
            raise UserError(f"{path} can only go on with --tuning {before.tuning}")
        return self.choices | {
            "base": before.base,
            "tuning": before.tuning,
            "start": str(path.resolve()),
            "inherited": before.known_languages,
        }

    def _require_sense(self, settings: Settings) -> None:
        for name in settings.languages:
            if settings.reward == "task":
                task_families(name, settings.families)
            elif not languages.find(name).rewards.validity:
                raise UserError(f"{name} has no validity reward, and trains only on tasks")
        if settings.reward != "task" and self.inputs.tasks:
            raise UserError("the validity reward takes no tasks; a corpus can teach it programs")


def weight_count(base: str) -> int:
    from litetui.conversion.architecture import Architecture
    from litetui.conversion.hub import fetch_description

    return _WEIGHT_COUNTS.get(base) or Architecture(fetch_description(base), base).weight_count
