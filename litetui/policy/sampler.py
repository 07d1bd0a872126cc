"""Samples for all prompts at once.

Samples of one prompt share a row for as long as they agree, a prompt is read once, and waiting
prompts join as rows end.
"""

from bisect import bisect
from collections import deque
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from litetui.generation.prompt import TOP_K
from litetui.policy.attention import Packed, Stepping, cache_shape
from litetui.policy.network import Network

# Prompts join once this share of the rows is free, so that several are read together.
_FREE_TO_JOIN = 0.2


class Draw(NamedTuple):
    prompt: list[int]
    seed: str


class _Branch(NamedTuple):
    tokens: list[int]
    # The draws that are on it.
    members: list[int]


class Sampler:
    def __init__(
        self, network: Network, draws: Sequence[Draw], end: int, most_tokens: int, rows: int
    ) -> None:
        self._network, self._draws, self._end = network, draws, end
        self._most_tokens, self._rows = most_tokens, min(rows, len(draws))
        length = max(len(each.prompt) for each in draws) + most_tokens
        shape = cache_shape(network.model.config, self._rows, length)
        self._cache = torch.zeros(shape, dtype=network.dtype, device=network.device)
        self._randoms = [Random(each.seed) for each in draws]
        self._written: dict[int, list[int]] = {}

    def sample(self, temperature: float, report: Callable[[int, int], None]) -> list[list[int]]:
        """Each draw's tokens, with any end token. Reports the draws ended, and new tokens."""
        waiting, live = self._branches(), list[_Branch]()
        while waiting or live:
            hidden = [self._step(live)] if live else []
            if joining := self._joining(waiting, live):
                hidden.append(self._read(joining, len(live)))
            live += joining
            tokens = sum(len(branch.members) for branch in live)
            scores, options = self._network.logits(torch.cat(hidden)).float().topk(TOP_K)
            chances = (scores / temperature).softmax(1).cumsum(1)
            live = self._placed([*map(self._grown, live, options.tolist(), chances.tolist())])
            report(len(self._written), tokens)
        return [self._written[number] for number in range(len(self._draws))]

    def _branches(self) -> deque[_Branch]:
        """Long prompts first, since they tend to get long answers."""
        members: dict[tuple[int, ...], list[int]] = {}
        for number, draw in enumerate(self._draws):
            members.setdefault(tuple(draw.prompt), []).append(number)
        most = self._rows // 2 or 1
        return deque(
            _Branch([*prompt], members[prompt][first : first + most])
            for prompt in sorted(members, key=len, reverse=True)
            for first in range(0, len(members[prompt]), most)
        )

    def _joining(self, waiting: deque[_Branch], live: list[_Branch]) -> list[_Branch]:
        # Each member may come to need a row of its own.
        free, joining = self._rows - sum(len(branch.members) for branch in live), []
        if free >= self._rows * _FREE_TO_JOIN:
            while waiting and (free := free - len(waiting[0].members)) >= 0:
                joining.append(waiting.popleft())
        return joining

    def _read(self, joining: list[_Branch], first_row: int) -> Tensor:
        lengths = [len(branch.tokens) for branch in joining]
        layout = Packed(lengths, self._network.device, self._cache[:, :, first_row:])
        tokens = [token for branch in joining for token in branch.tokens]
        return self._network.hidden(tokens, layout)[layout.last_tokens]

    def _step(self, live: list[_Branch]) -> Tensor:
        layout = Stepping([len(branch.tokens) for branch in live], self._cache)
        return self._network.hidden([branch.tokens[-1] for branch in live], layout)

    def _grown(self, branch: _Branch, options: list[int], chances: list[float]) -> list[_Branch]:
        chosen: dict[int, list[int]] = {}
        for member in branch.members:
            pick = bisect(chances, self._randoms[member].random(), hi=len(options) - 1)
            chosen.setdefault(options[pick], []).append(member)
        start, children = len(self._draws[branch.members[0]].prompt), []
        for token, members in chosen.items():
            tokens = [*branch.tokens, token]
            if token == self._end or len(tokens) - start == self._most_tokens:
                self._written |= dict.fromkeys(members, tokens[start:])
            else:
                children.append(_Branch(tokens, members))
        return children

    def _placed(self, children: list[list[_Branch]]) -> list[_Branch]:
        """One child keeps its parent's row if it can. The others are copied to the empty rows."""
        count = sum(map(len, children))
        placed = {row: each.pop() for row, each in enumerate(children[:count]) if each}
        empty = [row for row in range(count) if row not in placed]
        for parent, others in enumerate(children):
            for child in others:
                row, known = empty.pop(), self._cache[..., : len(child.tokens) - 1, :]
                placed[row], known[:, :, row] = child, known[:, :, parent]
        return [placed[row] for row in range(count)]
