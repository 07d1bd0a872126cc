"""Decodes candidates together. Those that have written the same so far are decoded as one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from llguidance import LLMatcher
from numpy.typing import NDArray

from litetui.errors import UserError
from litetui.generation.llama import WAVE, Context, LlamaModel, Logits
from litetui.generation.prompt import MAX_PROGRAM_TOKENS, TOP_K
from litetui.generation.sampling import Order, Sample


@dataclass
class _Branch:
    sequence: int
    # The candidates that are on it.
    members: list[int]
    matcher: LLMatcher | None
    text: bytes = b""
    logprob: float = 0.0
    token: int = 0

    def samples(self, *, ended: bool = False, finished: bool = False) -> list[Sample]:
        source = self.text.decode(errors="ignore")
        return [Sample(each, source, ended, finished, self.logprob) for each in self.members]


class Decoder:
    def __init__(self, model: LlamaModel, context: Context) -> None:
        self._model, self._context = model, context
        self.end_tokens = model.end_tokens()

    def decode(
        self, prompt: list[int], order: Order, matcher: LLMatcher | None, go_on: Callable[[], None]
    ) -> Iterator[list[Sample]]:
        """After each token, the candidates that it changed."""
        first = self._context.read_prompt(prompt, go_on)
        for start in range(0, order.count, WAVE):
            members = [*range(start, min(start + WAVE, order.count))]
            randoms = {each: np.random.default_rng([order.seed, each]) for each in members}
            self._context.fork(0, 1)
            branches, logits = [_Branch(1, members, matcher and matcher.deep_copy())], [first]
            for place in range(len(prompt), len(prompt) + MAX_PROGRAM_TOKENS):
                free = sorted({*range(1, WAVE + 1)} - {each.sequence for each in branches})
                grown: list[_Branch] = []
                ended: list[Sample] = []
                for branch, scores in zip(branches, logits, strict=True):
                    choices = self._choices(branch, scores, order.temperature, randoms)
                    ended += self._grow(branch, choices, free, grown)
                branches = grown
                yield ended + [sample for branch in branches for sample in branch.samples()]
                if not branches:
                    break
                go_on()
                logits = self._context.step([(b.sequence, place, b.token) for b in branches])
            for branch in branches:
                self._context.drop(branch.sequence)
                yield branch.samples(ended=True)

    def _choices(
        self,
        branch: _Branch,
        logits: Logits,
        temperature: float,
        randoms: dict[int, np.random.Generator],
    ) -> dict[int, tuple[float, list[int]]]:
        """Each token that was drawn, with its log-probability and who drew it."""
        tokens = _likeliest(logits, branch.matcher)
        scores, best = logits[tokens], logits.max()
        if not (len(tokens) and np.isfinite(best)):
            raise UserError(f"{self._model.name} gives no usable scores; is the file damaged?")
        # Before the temperature and the grammar, so that forced does not pass for sure.
        total = best + np.log(np.exp(logits - best).sum())
        choices: dict[int, tuple[float, list[int]]] = {}
        for member in branch.members:
            noise = randoms[member].gumbel(size=TOP_K)[: len(tokens)]
            pick = np.argmax(scores + temperature * noise)
            choices.setdefault(int(tokens[pick]), (float(scores[pick] - total), []))[1].append(
                member
            )
        return choices

    def _grow(
        self,
        branch: _Branch,
        choices: dict[int, tuple[float, list[int]]],
        free: list[int],
        grown: list[_Branch],
    ) -> list[Sample]:
        """Adds the branches that go on to `grown`, and gives the candidates that ended."""
        ended, going = [], []
        for token, (logprob, members) in choices.items():
            child = replace(branch, members=members, logprob=branch.logprob + logprob, token=token)
            if token in self.end_tokens:
                ended += child.samples(ended=True, finished=True)
            else:
                going.append(child)
        for child in going[1:]:
            child.sequence, child.matcher = (
                free.pop(0),
                branch.matcher and branch.matcher.deep_copy(),
            )
            self._context.fork(branch.sequence, child.sequence)
        for child in going:
            child.text += self._model.bytes_of(child.token)
            if child.matcher:
                child.matcher.consume_token(child.token)
        if not going:
            self._context.drop(branch.sequence)
        grown += going
        return ended


def _likeliest(logits: Logits, matcher: LLMatcher | None) -> NDArray[np.intp]:
    """Of the tokens that the grammar allows, the best first."""
    tokens = np.arange(len(logits))
    if matcher:
        bits = np.frombuffer(matcher.compute_bitmask(), np.uint8)
        tokens = np.flatnonzero(
            np.unpackbits(bits, count=len(logits), bitorder="little").view(bool)
        )
    if len(tokens) > TOP_K:
        tokens = tokens[np.argpartition(logits[tokens], -TOP_K)[-TOP_K:]]
    return tokens[np.argsort(-logits[tokens], kind="stable")]
