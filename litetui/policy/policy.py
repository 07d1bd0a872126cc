"""The model as the training loop sees it: text in, text out, and checkpoints.

Only the team's leader has one. It keeps the optimiser and the files, and tells the others what to
compute, so they need nothing but the base model.
"""

import json
import math
from collections.abc import Callable, Sequence
from operator import truediv
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from tokenizers import Tokenizer

from litetui.conversion.architecture import Architecture
from litetui.conversion.hub import fetch_model
from litetui.errors import UserError
from litetui.files import replacing
from litetui.generation.prompt import MAX_PROGRAM_TOKENS, prompt_segments
from litetui.policy.shard import Shard
from litetui.policy.team import Team

# A language and a spec.
Prompt = tuple[str, str]

_OPTIMISER = "optimiser."


class Step(NamedTuple):
    # For each token taught: over the batch, and in each example.
    loss: float
    losses: list[float]
    # How many it read.
    tokens: int


class Policy:
    def __init__(self, base: str, is_lora: bool = True, seed: int = 0) -> None:
        self.team, folder = Team(), fetch_model(base)
        self.team.heard([base, is_lora])
        torch.manual_seed(seed)
        self.shard = Shard(self.team, folder, is_lora)
        self._weights = self.shard.network.weights
        # Not AutoTokenizer, which splits digits differently from this file and from llama.cpp.
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._end = Architecture(folder, base).end_of_turn
        self.forget_momentum()
        self._everyone("share_weights")

    def forget_momentum(self) -> None:
        self._optimiser = torch.optim.AdamW([self._weights], weight_decay=0.0, fused=True)

    def learn(self, examples: Sequence[tuple[Prompt, str]], rate: float) -> Step:
        lessons = [
            (self._encode(prompt), [*self._tokens(program), self._end])
            for prompt, program in examples
        ]
        sums, counts = self._everyone("find_gradient", lessons), [len(a) for _, a in lessons]
        loss = sum(sums) / sum(counts)
        norm = torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        if not math.isfinite(loss + norm.item()):
            raise UserError("the loss is no longer a number; the last checkpoint is intact")
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()
        self._everyone("share_weights")
        read = sum(len(prompt) + len(answer) for prompt, answer in lessons)
        return Step(loss, [*map(truediv, sums, counts)], read)

    def sample(
        self,
        draws: Sequence[tuple[Prompt, str]],
        temperature: float,
        report: Callable[[float, int], None] = lambda _share, _tokens: None,
    ) -> list[tuple[str, bool]]:
        """For each prompt and seed, a program and whether it ended."""
        self.shard.report = report
        encoded = [(self._encode(prompt), seed) for prompt, seed in draws]
        written = self._everyone("sample", encoded, temperature, self._end, MAX_PROGRAM_TOKENS)
        return [(self._tokenizer.decode(each).strip(), each[-1] == self._end) for each in written]

    def save(self, path: Path, notes: object = None, *, with_optimiser: bool = False) -> None:
        tensors = dict(self.shard.network.trained)
        if with_optimiser:
            tensors |= {_OPTIMISER + k: v for k, v in self._optimiser.state[self._weights].items()}
        copies = {name: each.detach().to("cpu", copy=True) for name, each in tensors.items()}
        with replacing(path) as scratch:
            try:
                safetensors.torch.save_file(copies, scratch, {"notes": json.dumps(notes)})
            except safetensors.SafetensorError as error:
                raise UserError(f"cannot write {path}: {error}") from error

    def load(self, path: Path) -> Any:
        """With the optimiser, if it was saved. Gives the notes."""
        try:
            with safetensors.safe_open(path, "pt") as file:
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
                notes = json.loads((file.metadata() or {}).get("notes", "null"))
        except (OSError, ValueError, safetensors.SafetensorError) as error:
            raise UserError(f"cannot load the checkpoint {path}: {error}") from error
        self.shard.network.take(tensors, path)
        self._optimiser.state[self._weights] = {
            name.removeprefix(_OPTIMISER): each.to(self.team.device, copy=True)
            for name, each in tensors.items()
            if name.startswith(_OPTIMISER)
        }
        self._everyone("share_weights")
        return notes

    def _everyone(self, method: str, *arguments: object) -> Any:
        self.team.heard([method, arguments])
        return getattr(self.shard, method)(*arguments)

    def _encode(self, prompt: Prompt) -> list[int]:
        # Piece by piece, as generation does.
        return [token for text, _ in prompt_segments(*prompt) for token in self._tokens(text)]

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def follow() -> Shard | None:
    """What every process but the leader does, until the leader dismisses them."""
    team, shard = Team(), None
    if start := team.heard(None):
        shard = Shard(team, fetch_model(start[0]), start[1])
        while order := team.heard(None):
            getattr(shard, order[0])(*order[1])
    team.leave()
    return shard


def dismiss_followers() -> None:
    team = Team()
    team.heard(None)
    team.leave()
