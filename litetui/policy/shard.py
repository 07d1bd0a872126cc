"""One process's share of sampling and of each step. If memory runs out, it takes less at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

import torch

from litetui.errors import UserError
from litetui.policy.attention import Packed, cache_shape
from litetui.policy.device import free_bytes, is_out_of_memory
from litetui.policy.network import Network
from litetui.policy.sampler import Draw, Sampler
from litetui.policy.team import Team

_T = TypeVar("_T")
# A prompt's tokens, and those that should follow.
Lesson = tuple[list[int], list[int]]

# Beyond these, a larger batch is no faster.
_MOST_ROWS = {"cpu": 192, "cuda": 4096}
_MOST_TOKENS = {"cpu": 1536, "cuda": 16384}
_MOST_LOGIT_ROWS = {"cpu": 128, "cuda": 2048}
_PROCESSOR_CACHE_BYTES = 3 << 30


class Shard:
    def __init__(self, team: Team, base: Path, is_lora: bool) -> None:
        self._team, self.network = team, Network(base, is_lora, team.device)
        self._limits = {
            "rows": _MOST_ROWS[team.device.type],
            "tokens": _MOST_TOKENS[team.device.type],
        }
        self.report: Callable[[float, int], None] = lambda _share, _tokens: None

    def share_weights(self) -> None:
        self._team.copy_from_leader(self.network.weights.data)

    def sample(
        self, draws: Sequence[Any], temperature: float, end: int, most_tokens: int
    ) -> list[list[int]]:
        network, team = self.network, self._team
        # In runs, so that the draws of one prompt stay together.
        first, stop = (len(draws) * (team.rank + step) // team.size for step in (0, 1))
        ours = [Draw(*each) for each in draws[first:stop]]

        def report(ended: int, tokens: int) -> None:
            self.report(ended / len(ours), tokens * team.size)

        def attempt(rows: int) -> list[list[int]]:
            with network.for_sampling():
                length = max(len(each.prompt) for each in ours) + most_tokens
                rows = min(rows, self._rows_that_fit(length))
                return Sampler(network, ours, end, most_tokens, rows).sample(temperature, report)

        written = self._shrinking("rows", attempt) if ours else []
        return [tokens for part in team.gathered(written) for tokens in part]

    def find_gradient(self, lessons: Sequence[Lesson]) -> list[float]:
        """Of the mean loss over all that the whole team is taught. Gives each lesson's sum."""
        team, gradient = self._team, self.network.weights.grad
        assert gradient is not None
        taught = sum(len(answer) for _, answer in lessons)

        def attempt(tokens: int) -> torch.Tensor:
            gradient.zero_()
            sums = torch.zeros(len(lessons), device=team.device)
            ours = sums[team.rank :: team.size]
            for part in _parts(lessons[team.rank :: team.size], tokens):
                ours[: len(part)], ours = self._add_gradient(part, taught), ours[len(part) :]
            return sums

        sums = self._shrinking("tokens", attempt)
        team.add_up(gradient)
        team.add_up(sums)
        return sums.tolist()

    def _add_gradient(self, lessons: Sequence[Lesson], taught: int) -> torch.Tensor:
        network, rows = self.network, [prompt + answer[:-1] for prompt, answer in lessons]
        ends = accumulate(map(len, rows))
        asked = [
            n for end, (_, a) in zip(ends, lessons, strict=True) for n in range(end - len(a), end)
        ]
        answers = torch.tensor([t for _, answer in lessons for t in answer], device=network.device)
        with network.autocast():
            layout = Packed([*map(len, rows)], network.device)
            hidden = network.hidden([token for row in rows for token in row], layout)[asked]
        # The output layer is the widest by far, so only the answers go through it, a few at a time.
        loose, size = hidden.detach().requires_grad_(), _MOST_LOGIT_ROWS[network.device.type]
        losses = []
        for part, wanted in zip(loose.split(size), answers.split(size), strict=True):
            with network.autocast():
                logits = network.logits(part)
            loss = torch.nn.functional.cross_entropy(logits.float(), wanted, reduction="none")
            torch.autograd.backward(loss.sum() / taught)
            losses.append(loss.detach())
        torch.autograd.backward(hidden, loose.grad)
        by_lesson = torch.cat(losses).split([len(a) for _, a in lessons])
        return torch.stack([each.sum() for each in by_lesson])

    def _rows_that_fit(self, length: int) -> int:
        network, free = self.network, free_bytes(self.network.device)
        each = cache_shape(network.model.config, 1, length).numel() * network.dtype.itemsize
        return max(1, (_PROCESSOR_CACHE_BYTES if free is None else free * 2 // 3) // each)

    def _shrinking(self, limit: str, attempt: Callable[[int], _T]) -> _T:
        while self._limits[limit]:
            try:
                return attempt(self._limits[limit])
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
            self._limits[limit] //= 2
        raise UserError("even one example at a time does not fit in memory: use a smaller --base")


def _parts(lessons: Sequence[Lesson], most_tokens: int) -> Iterator[list[Lesson]]:
    part, size = list[Lesson](), 0
    for prompt, answer in lessons:
        if part and size + len(prompt) + len(answer) > most_tokens:
            yield part
            part, size = [], 0
        part.append((prompt, answer))
        size += len(prompt) + len(answer)
    if part:
        yield part
