"""Writes a model of the SmolLM2 family as a GGUF file. It needs no torch."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from litetui.errors import UserError
from litetui.files import replacing
from litetui.generation.prompt import END_OF_TURN, FORMAT_KEY, LANGUAGES_KEY, PROMPT_FORMAT

Weights = NDArray[np.float32]


class Exporter:
    """Made from the base model's folder before training, so that nothing is trained in vain."""

    def __init__(self, base: Path) -> None:
        try:
            self._config: dict[str, Any] = json.loads((base / "config.json").read_bytes())
            self._tokenizer: dict[str, Any] = json.loads((base / "tokenizer.json").read_bytes())
        except (OSError, ValueError) as error:
            raise UserError(f"{base} does not hold a readable model: {error}") from error
        steps = (self._tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
        self._rope = self._config.get("rope_parameters") or self._config
        self._added = {each["content"]: each for each in self._tokenizer.get("added_tokens", [])}
        if (
            self._config.get("model_type") != "llama"
            or self._config.get("rope_scaling")
            or self._rope.get("rope_type", "default") != "default"
            or [step["type"] for step in steps] != ["Digits", "ByteLevel"]
            or END_OF_TURN not in self._added
        ):
            raise UserError("this base cannot be exported to GGUF: use one of the SmolLM2 family")

    def write(
        self, path: Path, weights: Iterable[tuple[str, Weights]], languages: Sequence[str]
    ) -> None:
        """`weights` are named as in transformers. Matrices are stored as Q8_0."""
        with replacing(path) as scratch:
            writer = gguf.GGUFWriter(scratch, "llama")
            writer.add_string(FORMAT_KEY, PROMPT_FORMAT)
            writer.add_string(LANGUAGES_KEY, " ".join(languages))
            self._add_shape(writer)
            self._add_vocabulary(writer)
            self._add_tensors(writer, weights)
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_tensors_to_file()
            writer.close()

    def _add_shape(self, writer: gguf.GGUFWriter) -> None:
        config = self._config
        writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(config["num_attention_heads"])
        writer.add_head_count_kv(config["num_key_value_heads"])
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
        writer.add_rope_freq_base(self._rope["rope_theta"])

    def _add_vocabulary(self, writer: gguf.GGUFWriter) -> None:
        model = self._tokenizer["model"]
        tokens = {number: token for token, number in model["vocab"].items()}
        tokens |= {each["id"]: token for token, each in self._added.items()}
        ordered = [tokens[number] for number in range(self._config["vocab_size"])]
        control, normal = gguf.TokenType.CONTROL, gguf.TokenType.NORMAL
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre("smollm")
        writer.add_token_list(ordered)
        writer.add_token_types([control if token in self._added else normal for token in ordered])
        writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in model["merges"]])
        writer.add_bos_token_id(self._config["bos_token_id"])
        writer.add_eos_token_id(self._added[END_OF_TURN]["id"])
        writer.add_add_bos_token(False)

    def _add_tensors(self, writer: gguf.GGUFWriter, weights: Iterable[tuple[str, Weights]]) -> None:
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, self._config["num_hidden_layers"])
        for name, tensor in weights:
            if name.endswith("q_proj.weight"):
                tensor = _pair_rotary_rows(tensor, self._config["num_attention_heads"])
            elif name.endswith("k_proj.weight"):
                tensor = _pair_rotary_rows(tensor, self._config["num_key_value_heads"])
            kinds = gguf.GGMLQuantizationType
            kind = kinds.Q8_0 if tensor.ndim == 2 else kinds.F32
            stored_as = names.get_name(name, try_suffixes=(".weight", ".bias"))
            assert stored_as, name
            writer.add_tensor(stored_as, gguf.quantize(tensor, kind), raw_dtype=kind)


def _pair_rotary_rows(matrix: Weights, heads: int) -> Weights:
    # transformers rotates a head's first half against its second; llama.cpp rotates neighbours.
    return matrix.reshape(heads, 2, -1, matrix.shape[1]).swapaxes(1, 2).reshape(matrix.shape)
