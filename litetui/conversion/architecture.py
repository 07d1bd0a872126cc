"""Reads what a model is from its folder, and refuses one that cannot be exported faithfully."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from litetui.errors import UserError
from litetui.generation.prompt import END_OF_TURN

_ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "qwen2": gguf.MODEL_ARCH.QWEN2,
    "qwen3": gguf.MODEL_ARCH.QWEN3,
}
_WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|"
_REST = r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
# llama.cpp knows each way of splitting text by a name.
_SPLITTERS = {
    ("Digits", "ByteLevel"): "smollm",
    (_WORDS + r"\p{N}" + _REST, "ByteLevel"): "qwen2",
    (_WORDS + r"\p{N}{1,3}" + _REST, "ByteLevel"): "llama-bpe",
}


class Architecture:
    def __init__(self, folder: Path, name: str | None = None) -> None:
        self._name = name or str(folder)
        self.config = self._json(folder / "config.json")
        self.kind = self.config.get("model_type")
        if self.kind not in _ARCHITECTURES:
            raise self._refusal(f"it is of type {self.kind}, and not {' or '.join(_ARCHITECTURES)}")
        self._scaling = self.config.get("rope_scaling") or self.config.get("rope_parameters") or {}
        self._rope_type = self._scaling.get("rope_type", self._scaling.get("type", "default"))
        if (
            self._rope_type not in ("default", "llama3")
            or self.config.get("use_sliding_window")
            or "quantization_config" in self.config
        ):
            raise self._refusal(
                "it has positions scaled unlike Llama 3's, sliding windows or quantised weights"
            )
        self._tokenizer = self._json(folder / "tokenizer.json")
        steps = (self._tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
        kinds = tuple(step.get("pattern", {}).get("Regex", step["type"]) for step in steps)
        if kinds not in _SPLITTERS:
            raise self._refusal("its tokenizer is not that of SmolLM2, Qwen or Llama 3")
        self._splitter = _SPLITTERS[kinds]
        self.added_tokens = {
            each["content"]: each for each in self._tokenizer.get("added_tokens", [])
        }
        chat, template = folder / "tokenizer_config.json", folder / "chat_template.jinja"
        self._chat = self._json(chat) if chat.exists() else {}
        self._template = (
            template.read_text("utf-8") if template.exists() else self._chat.get("chat_template")
        )

    @property
    def weight_count(self) -> int:
        """Less the norms and biases."""
        config, heads = self.config, self.config["num_attention_heads"]
        attention = 2 * self._head_size * (heads + config.get("num_key_value_heads", heads))
        layers = config["num_hidden_layers"] * (attention + 3 * config["intermediate_size"])
        tables = config["vocab_size"] * (1 if config.get("tie_word_embeddings") else 2)
        return int(config["hidden_size"] * (layers + tables))

    @property
    def end_of_turn(self) -> int:
        """What a model that we tune ends a program with."""
        return self._end_token(END_OF_TURN)

    def rope_stretches(self) -> NDArray[np.float32] | None:
        """By how much Llama 3 slows each rotation: none of the fast ones, and all of the slow."""
        if self._rope_type != "llama3":
            return None
        scaling, size = self._scaling, self._head_size
        wavelengths = 2 * np.pi * self._theta ** (np.arange(0, size, 2) / size)
        turns = scaling["original_max_position_embeddings"] / wavelengths
        kept = np.interp(turns, [scaling["low_freq_factor"], scaling["high_freq_factor"]], [0, 1])
        return np.asarray(1 / (kept + (1 - kept) / scaling["factor"]), np.float32)

    def tensor_names(self) -> gguf.TensorNameMap:
        return gguf.get_tensor_name_map(
            _ARCHITECTURES[str(self.kind)], self.config["num_hidden_layers"]
        )

    def describe(self, writer: gguf.GGUFWriter, *, is_tuned: bool) -> None:
        config, heads = self.config, self.config["num_attention_heads"]
        head_size = self._head_size
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(heads)
        writer.add_head_count_kv(config.get("num_key_value_heads", heads))
        writer.add_key_length(head_size)
        writer.add_value_length(head_size)
        writer.add_rope_dimension_count(head_size)
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
        writer.add_rope_freq_base(self._theta)
        self._describe_vocabulary(writer)
        writer.add_eos_token_id(self.end_of_turn if is_tuned else self._end_token())

    @property
    def _head_size(self) -> int:
        config = self.config
        return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])

    @property
    def _theta(self) -> float:
        rope = self.config.get("rope_parameters") or self.config
        return float(rope.get("rope_theta", 10_000))

    def _end_token(self, *preferred: str) -> int:
        for text in (*preferred, str(self._chat.get("eos_token"))):
            if text in self.added_tokens:
                return int(self.added_tokens[text]["id"])
        ends = self.config["eos_token_id"]
        return int(ends[-1] if isinstance(ends, list) else ends)

    def _describe_vocabulary(self, writer: gguf.GGUFWriter) -> None:
        model, kinds = self._tokenizer["model"], gguf.TokenType
        tokens = {number: (token, kinds.NORMAL) for token, number in model["vocab"].items()}
        for token, each in self.added_tokens.items():
            tokens[each["id"]] = token, kinds.CONTROL if each.get("special") else kinds.USER_DEFINED
        # Qwen's embeddings have more rows than it has tokens.
        ordered = [
            tokens.get(n, (f"[PAD{n}]", kinds.UNUSED)) for n in range(self.config["vocab_size"])
        ]
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(self._splitter)
        writer.add_token_list([token for token, _ in ordered])
        writer.add_token_types([kind for _, kind in ordered])
        writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in model["merges"]])
        if (start := self.config.get("bos_token_id")) is not None:
            writer.add_bos_token_id(start)
        writer.add_add_bos_token(False)
        if isinstance(self._template, str):
            writer.add_chat_template(self._template)

    def _json(self, path: Path) -> dict[str, Any]:
        try:
            return dict(json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise UserError(f"{self._name} has no readable {path.name}") from error

    def _refusal(self, reason: str) -> UserError:
        return UserError(f"{self._name} cannot be exported to GGUF: {reason}")
