"""A thin face on llama.cpp. Only the worker process imports this."""

import ctypes
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from operator import eq
from pathlib import Path

import llama_cpp as llama
import numpy as np
from numpy.typing import NDArray

from litetui.errors import UserError
from litetui.generation.prompt import MAX_PROGRAM_TOKENS, Segment
from litetui.processes import usable_cores

# Candidates are decoded in waves of this many. Sequence 0 holds the prompt.
WAVE = 8
# A prompt is always cut at the same places, so reusing its start changes no bit of any result.
_PROMPT_STEP = 32
# A small model is bound by memory, and more threads only contend.
_MOST_THREADS = 8
# With so few cores it is bound by arithmetic, and llama.cpp is quickest on one row or on eight.
_FEW_CORES, _MOST_SINGLY, _MOST_UNFILLED = 2, 3, 4
_FILLER = WAVE + 1

Logits = NDArray[np.float32]


def thread_count() -> int:
    return min(usable_cores(), _MOST_THREADS)


class LlamaModel:
    """Lives until the process ends, and so frees nothing."""

    def __init__(self, path: Path, name: str) -> None:
        logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)
        llama.llama_backend_init()
        # The defaults offload every layer to a GPU, if llama.cpp was built for one.
        model = llama.llama_model_load_from_file(
            os.fsencode(path), llama.llama_model_default_params()
        )
        if not (model and (vocabulary := llama.llama_model_get_vocab(model))):
            raise UserError(f"{name} is not a whole GGUF model that this llama.cpp can load")
        self.handle, self.vocabulary, self.name = model, vocabulary, name
        self.size = llama.llama_vocab_n_tokens(vocabulary)

    def metadata(self, key: str) -> str:
        value = ctypes.create_string_buffer(1 << 17)
        llama.llama_model_meta_val_str(self.handle, key.encode(), value, len(value))
        return value.value.decode(errors="replace")

    def tokenize(self, segments: Iterable[Segment]) -> list[int]:
        tokens: list[int] = []
        for text, is_template in segments:
            encoded = text.encode(errors="replace")
            room = (llama.llama_token * (len(encoded) + 8))()
            count = llama.llama_tokenize(
                self.vocabulary, encoded, len(encoded), room, len(room), False, is_template
            )
            tokens += room[:count]
        start = llama.llama_vocab_bos(self.vocabulary)
        needs_start = llama.llama_vocab_get_add_bos(self.vocabulary) and tokens[:1] != [start]
        return [start] * needs_start + tokens

    def bytes_of(self, token: int, *, special: bool = False) -> bytes:
        piece = ctypes.create_string_buffer(512)
        size = llama.llama_token_to_piece(self.vocabulary, token, piece, len(piece), 0, special)
        return piece.raw[: max(size, 0)]

    def edge_texts(self) -> list[str]:
        """Of the tokens that start and end a text."""
        tokens = llama.llama_vocab_bos(self.vocabulary), llama.llama_vocab_eos(self.vocabulary)
        return [
            self.bytes_of(each, special=True).decode(errors="replace") if each >= 0 else ""
            for each in tokens
        ]

    def end_tokens(self) -> list[int]:
        return [
            each for each in range(self.size) if llama.llama_vocab_is_eog(self.vocabulary, each)
        ]


class Context:
    def __init__(self, model: LlamaModel, longest_prompt: int) -> None:
        settings = llama.llama_context_default_params()
        settings.n_ctx = longest_prompt + WAVE * (MAX_PROGRAM_TOKENS + 1)
        # llama.cpp aborts the process on a batch above the size that it was promised.
        settings.n_batch = settings.n_ubatch = _PROMPT_STEP
        settings.n_seq_max, settings.kv_unified = _FILLER + 1, True
        settings.n_threads = settings.n_threads_batch = thread_count()
        context = llama.llama_init_from_model(model.handle, settings)
        if not (context and (memory := llama.llama_get_memory(context))):
            raise UserError(f"there is not enough memory to run {model.name}")
        self._context, self._memory, self._size = context, memory, model.size
        self._batch = llama.llama_batch_init(_PROMPT_STEP, 0, 1)
        self._has_few_cores = (
            thread_count() <= _FEW_CORES and not llama.llama_supports_gpu_offload()
        )
        self._longest_prompt, self._prompt = longest_prompt, list[int]()

    def read_prompt(
        self, prompt: Sequence[int], go_on: Callable[[], None] = lambda: None
    ) -> Logits:
        """Into sequence 0, keeping what it shares with the last prompt. `go_on` may raise."""
        if len(prompt) > self._longest_prompt:
            raise UserError(
                f"the spec is too long: {len(prompt)} tokens, of {self._longest_prompt} at most"
            )
        shared = len([*takewhile(bool, map(eq, self._prompt, prompt[:-1]))])
        kept = shared - shared % _PROMPT_STEP
        for sequence in range(1, _FILLER + 1):
            self.drop(sequence)
        # A recurrent model cannot be wound back.
        if not (kept and llama.llama_memory_seq_rm(self._memory, 0, kept, -1)):
            llama.llama_memory_clear(self._memory, False)
            kept = 0
        del self._prompt[kept:]
        for start in range(kept, len(prompt), _PROMPT_STEP):
            go_on()
            piece = prompt[start : start + _PROMPT_STEP]
            is_last = start + len(piece) == len(prompt)
            logits = self.decode([(0, start + n, token) for n, token in enumerate(piece)], is_last)
            self._prompt += piece
        return logits[0].copy()

    def fork(self, source: int, target: int) -> None:
        llama.llama_memory_seq_cp(self._memory, source, target, -1, -1)

    def drop(self, sequence: int) -> None:
        llama.llama_memory_seq_rm(self._memory, sequence, -1, -1)

    def step(self, rows: Sequence[tuple[int, int, int]]) -> list[Logits]:
        """The logits after one more token in each of some sequences."""
        if self._has_few_cores and len(rows) <= _MOST_SINGLY:
            return [self.decode([row], 1)[0].copy() for row in rows]
        if self._has_few_cores and _MOST_UNFILLED < len(rows) < WAVE:
            self.drop(_FILLER)
            filler = [(_FILLER, place, 0) for place in range(WAVE - len(rows))]
            return self.decode([*filler, *rows], WAVE)[len(filler) :]
        return self.decode(rows, len(rows))

    def decode(self, rows: Sequence[tuple[int, int, int]], outputs: int) -> list[Logits]:
        """Each row is a sequence, a place and a token. The last `outputs` of them get logits."""
        batch, first_output = self._batch, len(rows) - outputs
        batch.n_tokens = len(rows)
        for row, (sequence, place, token) in enumerate(rows):
            batch.token[row], batch.pos[row] = token, place
            batch.n_seq_id[row], batch.seq_id[row][0] = 1, sequence
            batch.logits[row] = row >= first_output
        if status := llama.llama_decode(self._context, batch):
            raise UserError(f"llama.cpp could not run the model (status {status})")
        pointers = (
            llama.llama_get_logits_ith(self._context, row) for row in range(first_output, len(rows))
        )
        return [np.ctypeslib.as_array(pointer, (self._size,)) for pointer in pointers]
