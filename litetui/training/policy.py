"""The model in training: LoRA adapters in fp32 over a frozen base, on CUDA or the CPU."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import peft
import safetensors.torch
import torch
import transformers
from tokenizers import Tokenizer

from litetui.errors import UserError
from litetui.files import replacing
from litetui.generation.prompt import END_OF_TURN, MAX_PROGRAM_TOKENS, TEMPERATURE, TOP_K
from litetui.training.settings import LORA_RANK, LORA_SCALE

_EXAMPLES_PER_STEP = 8
_STEPS_SORTED_TOGETHER = 12
_ROWS_PER_SAMPLING_BATCH = 96
_WARM_UP = 0.04


class _Encoded(NamedTuple):
    tokens: list[int]
    prompt_length: int


class Policy:
    def __init__(self, base: Path, seed: int) -> None:
        transformers.logging.disable_progress_bar()
        torch.manual_seed(seed)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._dtype = torch.bfloat16 if _has_fast_bfloat16(self.device) else torch.float32
        # Not AutoTokenizer, which splits digits differently from this file and from llama.cpp.
        self._tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        (self._end,) = self._tokenizer.encode(END_OF_TURN).ids
        try:
            self._model: Any = transformers.AutoModelForCausalLM.from_pretrained(
                base, dtype=self._dtype, use_safetensors=True
            )
        except (OSError, safetensors.SafetensorError) as error:
            raise UserError(f"cannot load the weights in {base}: {error}") from error
        adapters = peft.LoraConfig(
            r=LORA_RANK, lora_alpha=LORA_SCALE * LORA_RANK, target_modules="all-linear"
        )
        # This changes `_model` in place, and keeps the adapters in fp32.
        self._adapted: Any = peft.get_peft_model(self._model.to(self.device), adapters)
        self._trained = [weight for weight in self._model.parameters() if weight.requires_grad]

    def fine_tune(
        self,
        examples: Sequence[tuple[str, str]],
        learning_rate: float,
        random: Random,
        report: Callable[[float, float], None],
        seconds: float | None = None,
    ) -> float:
        """One pass over (prompt, program) pairs, cut short at `seconds`. Gives the closing loss."""
        batches = _batches([self._encode(*example) for example in examples], random)
        optimiser = torch.optim.AdamW(self._trained, weight_decay=0.0, fused=True)
        started, losses = time.monotonic(), list[float]()
        for step, batch in enumerate(batches):
            # The schedule follows whichever runs out first, so a cut pass still ends gently.
            hurry = (time.monotonic() - started) / seconds if seconds else 0.0
            progress = max((step + 0.5) / len(batches), hurry)
            if progress >= 1 and losses:
                break
            scale = max(0.0, min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP)))
            optimiser.param_groups[0]["lr"] = learning_rate * scale
            loss = self._loss(batch)
            losses.append(loss.item())
            if not math.isfinite(losses[-1]):
                raise UserError("the loss is no longer a number; the last checkpoint is intact")
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._trained, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            report(min(progress, 1.0), losses[-1])
        return sum(losses[-10:]) / len(losses[-10:])

    def sample(
        self, prompts: Sequence[str], seed: int | None, report: Callable[[float], None]
    ) -> list[str | None]:
        """A program for each prompt, or None if it never ended. With no seed, the likeliest."""
        generator = None if seed is None else torch.Generator(self.device).manual_seed(seed)
        programs: list[str | None] = [None] * len(prompts)
        ended = 0
        for first in range(0, len(prompts), _ROWS_PER_SAMPLING_BATCH):
            batch = prompts[first : first + _ROWS_PER_SAMPLING_BATCH]
            for row, tokens in self._decode(batch, generator):
                programs[first + row] = self._tokenizer.decode(tokens).strip()
                ended += 1
                report(ended / len(prompts))
        return programs

    def save(self, path: Path) -> None:
        with replacing(path) as scratch:
            weights = peft.get_peft_model_state_dict(self._adapted, save_embedding_layers=False)
            scratch.write_bytes(safetensors.torch.save(weights))

    def load(self, path: Path) -> None:
        try:
            peft.set_peft_model_state_dict(self._adapted, safetensors.torch.load_file(path))
        except (OSError, safetensors.SafetensorError) as error:
            raise UserError(f"cannot load the checkpoint {path}: {error}") from error

    def _encode(self, prompt: str, program: str) -> _Encoded:
        asked, answered = (self._tokenizer.encode(text).ids for text in (prompt, program))
        return _Encoded([*asked, *answered, self._end], len(asked))

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, self._dtype is torch.bfloat16)

    def _loss(self, batch: Sequence[_Encoded]) -> Any:
        # Padding comes last, where causal attention already ignores it.
        width = max(len(each.tokens) for each in batch)
        rows = [each.tokens + [self._end] * (width - len(each.tokens)) for each in batch]
        marks = [[e.prompt_length <= i < len(e.tokens) for i in range(1, width)] for e in batch]
        tokens, taught = (torch.tensor(table, device=self.device) for table in (rows, marks))
        with self._autocast():
            hidden = self._model.model(tokens[:, :-1], use_cache=False).last_hidden_state
            # The output layer is the widest by far, so only the program's tokens go through it.
            logits = self._model.lm_head(hidden[taught])
        return torch.nn.functional.cross_entropy(logits.float(), tokens[:, 1:][taught])

    @torch.no_grad()
    def _decode(
        self, prompts: Sequence[str], generator: torch.Generator | None
    ) -> Iterator[tuple[int, list[int]]]:
        """Each row's tokens as it ends. It then leaves the batch, which `generate` cannot do."""
        encoded = [self._tokenizer.encode(prompt).ids for prompt in prompts]
        width = max(map(len, encoded))
        padded = [[self._end] * (width - len(ids)) + ids for ids in encoded]
        real = [[0] * (width - len(ids)) + [1] * len(ids) for ids in encoded]
        tokens, mask = (torch.tensor(table, device=self.device) for table in (padded, real))
        live: list[tuple[int, list[int]]] = [(row, []) for row in range(len(prompts))]
        cache = transformers.DynamicCache()
        for _ in range(MAX_PROGRAM_TOKENS):
            places = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
            with self._autocast():
                output = self._model(
                    tokens, mask, position_ids=places, cache=cache, logits_to_keep=1
                )
            tokens = _choose(output.logits[:, -1].float(), generator)
            going = []
            for index, token in enumerate(tokens[:, 0].tolist()):
                if token == self._end:
                    yield live[index]
                else:
                    live[index][1].append(token)
                    going.append(index)
            if not going:
                return
            if len(going) < len(live):
                kept = torch.tensor(going, device=self.device)
                cache.batch_select_indices(kept)
                live, tokens, mask = [live[index] for index in going], tokens[kept], mask[kept]
            mask = torch.nn.functional.pad(mask, (0, 1), value=1)


def _choose(logits: torch.Tensor, generator: torch.Generator | None) -> torch.Tensor:
    if generator is None:
        return logits.argmax(dim=1, keepdim=True)
    scores, tokens = logits.topk(TOP_K)
    return tokens.gather(1, (scores / TEMPERATURE).softmax(1).multinomial(1, generator=generator))


def _batches(examples: list[_Encoded], random: Random) -> list[list[_Encoded]]:
    """In random order, with examples of like length together, so that little is padding."""
    random.shuffle(examples)
    span, batches = _EXAMPLES_PER_STEP * _STEPS_SORTED_TOGETHER, []
    for first in range(0, len(examples), span):
        group = sorted(examples[first : first + span], key=lambda each: len(each.tokens))
        starts = range(0, len(group), _EXAMPLES_PER_STEP)
        batches += [group[start : start + _EXAMPLES_PER_STEP] for start in starts]
    random.shuffle(batches)
    return batches


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Elsewhere it is emulated, and slower than fp32.
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
