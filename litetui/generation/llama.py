"""Decodes many candidates together with llama.cpp. Only the worker process imports this."""

import ctypes
import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import llama_cpp as llama
import numpy as np
from numpy.typing import NDArray

from litetui.errors import UserError
from litetui.generation.prompt import MAX_PROGRAM_TOKENS, TEMPERATURE, TOP_K
from litetui.processes import usable_cores

# llama.cpp aborts the process on a batch above the size that it was promised.
MAX_PROMPT_TOKENS = 512
# A small model is bound by memory, and more threads only contend.
_MOST_THREADS = 8

Logits = NDArray[np.float32]


@dataclass
class Draft:
    sequence: int
    tokens: list[int] = field(default_factory=list)
    logprob: float = 0.0
    finished: bool = False


class Model:
    """Lives until the process ends, and so frees nothing."""

    def __init__(self, path: str, sequences: int) -> None:
        logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)
        llama.llama_backend_init()
        # The defaults offload every layer to a GPU, if llama.cpp was built for one.
        model = llama.llama_model_load_from_file(
            os.fsencode(path), llama.llama_model_default_params()
        )
        if not model:
            raise UserError(f"{path} is not a whole GGUF model")
        settings = llama.llama_context_default_params()
        settings.n_ctx = MAX_PROMPT_TOKENS + sequences * MAX_PROGRAM_TOKENS
        settings.n_batch = MAX_PROMPT_TOKENS
        settings.n_seq_max = sequences
        settings.kv_unified = True
        settings.n_threads = settings.n_threads_batch = min(usable_cores(), _MOST_THREADS)
        context = llama.llama_init_from_model(model, settings)
        vocabulary = llama.llama_model_get_vocab(model)
        if not (context and vocabulary):
            raise UserError(f"there is not enough memory to run {path}")
        self._model, self._context, self._vocabulary = model, context, vocabulary
        self._sequences = sequences
        self._batch = llama.llama_batch_init(MAX_PROMPT_TOKENS, 0, 1)

    def metadata(self, key: str) -> str:
        value = ctypes.create_string_buffer(256)
        llama.llama_model_meta_val_str(self._model, key.encode(), value, len(value))
        return value.value.decode(errors="replace")

    def tokenize(self, text: str) -> list[int]:
        encoded = text.encode(errors="replace")
        tokens = (llama.llama_token * MAX_PROMPT_TOKENS)()
        count = llama.llama_tokenize(
            self._vocabulary, encoded, len(encoded), tokens, len(tokens), False, True
        )
        if count < 0:
            raise UserError(f"the spec is too long: {-count} tokens, above {MAX_PROMPT_TOKENS}")
        return list(tokens[:count])

    def text_of(self, tokens: Sequence[int]) -> str:
        piece, text = ctypes.create_string_buffer(256), b""
        for token in tokens:
            size = llama.llama_token_to_piece(self._vocabulary, token, piece, len(piece), 0, False)
            text += piece.raw[:size]
        return text.decode(errors="replace")

    def read_prompt(self, prompt: Sequence[int]) -> Logits:
        """Decodes the prompt once, and forks it to every sequence."""
        self._decode([(0, place, token) for place, token in enumerate(prompt)], outputs=1)
        memory = llama.llama_get_memory(self._context)
        assert memory
        for sequence in range(1, self._sequences):
            llama.llama_memory_seq_cp(memory, 0, sequence, -1, -1)
        return self._logits(len(prompt) - 1)

    def sample(self, prompt: Sequence[int], seed: int | None) -> Iterator[list[Draft]]:
        """After each token, the drafts that ended on it."""
        random = np.random.default_rng(seed)
        live = [Draft(sequence) for sequence in range(self._sequences)]
        logits = [self.read_prompt(prompt)] * len(live)
        for place in range(len(prompt), len(prompt) + MAX_PROGRAM_TOKENS):
            for draft, scores in zip(live, logits, strict=True):
                token, logprob = _choose(scores, random)
                draft.logprob += logprob
                draft.finished = llama.llama_vocab_is_eog(self._vocabulary, token)
                if not draft.finished:
                    draft.tokens.append(token)
            yield [draft for draft in live if draft.finished]
            live = [draft for draft in live if not draft.finished]
            if not live:
                return
            self._decode([(each.sequence, place, each.tokens[-1]) for each in live], len(live))
            logits = [self._logits(row) for row in range(len(live))]
        yield live

    def _decode(self, rows: Sequence[tuple[int, int, int]], outputs: int) -> None:
        """Each row is a sequence, a place and a token. The last `outputs` of them get logits."""
        batch = self._batch
        batch.n_tokens = len(rows)
        for row, (sequence, place, token) in enumerate(rows):
            batch.token[row], batch.pos[row] = token, place
            batch.n_seq_id[row], batch.seq_id[row][0] = 1, sequence
            batch.logits[row] = row >= len(rows) - outputs
        if status := llama.llama_decode(self._context, batch):
            raise UserError(f"llama.cpp could not run the model (status {status})")

    def _logits(self, row: int) -> Logits:
        size = llama.llama_vocab_n_tokens(self._vocabulary)
        scores: Logits = np.ctypeslib.as_array(
            llama.llama_get_logits_ith(self._context, row), (size,)
        )
        return scores


def _choose(logits: Logits, random: np.random.Generator) -> tuple[int, float]:
    """A token, and its log-probability before the temperature."""
    top = np.argpartition(logits, -TOP_K)[-TOP_K:]
    token = int(top[np.argmax(logits[top] / TEMPERATURE + random.gumbel(size=TOP_K))])
    best = logits[top].max()
    return token, float(logits[token] - best - np.log(np.exp(logits - best).sum()))
