"""Writes a model as a GGUF file, whole or not at all. Matrices are stored as Q8_0."""

from collections.abc import Callable, Sequence
from pathlib import Path

import gguf

from litetui.conversion.architecture import Architecture
from litetui.conversion.weights import Adapter, Tensor, Weights
from litetui.errors import UserError
from litetui.files import replacing
from litetui.generation.prompt import FORMAT_KEY, LANGUAGES_KEY, PROMPT_FORMAT

_Q8_BLOCK = 32


def export(
    folder: Path,
    target: Path,
    *,
    adapter: Adapter | None = None,
    languages: Sequence[str] = (),
    progress: Callable[[float], None] = lambda _: None,
) -> None:
    """With `languages`, the file is marked as tuned by us, and is prompted as it was taught."""
    architecture, weights = Architecture(folder), Weights(folder, adapter)
    stored_names, config = architecture.tensor_names(), architecture.config
    is_tied = config.get("tie_word_embeddings")
    names = [name for name in weights.names if not (is_tied and name == "lm_head.weight")]
    with replacing(target) as scratch:
        writer = gguf.GGUFWriter(scratch, str(architecture.kind))
        writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
        if languages:
            writer.add_string(FORMAT_KEY, PROMPT_FORMAT)
            writer.add_string(LANGUAGES_KEY, " ".join(languages))
        architecture.describe(writer, is_tuned=bool(languages))
        for done, name in enumerate(names):
            progress(done / len(names))
            if not (stored_as := stored_names.get_name(name, try_suffixes=(".weight", ".bias"))):
                raise UserError(f"{folder} has a tensor, {name}, that llama.cpp has no place for")
            tensor = _as_llama_cpp_wants(weights.read(name), name, architecture)
            kinds = gguf.GGMLQuantizationType
            kind = (
                kinds.Q8_0 if tensor.ndim == 2 and tensor.shape[1] % _Q8_BLOCK == 0 else kinds.F32
            )
            writer.add_tensor(stored_as, gguf.quantize(tensor, kind), raw_dtype=kind)
        if (stretches := architecture.rope_stretches()) is not None:
            writer.add_tensor("rope_freqs.weight", stretches)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()


def _as_llama_cpp_wants(tensor: Tensor, name: str, architecture: Architecture) -> Tensor:
    projection, config = name.split(".")[-2], architecture.config
    if architecture.kind != "llama" or projection not in ("q_proj", "k_proj"):
        return tensor
    heads = config["num_attention_heads"]
    heads = config.get("num_key_value_heads", heads) if projection == "k_proj" else heads
    # transformers rotates a head's first half against its second; llama.cpp rotates neighbours.
    return tensor.reshape(heads, 2, -1, *tensor.shape[1:]).swapaxes(1, 2).reshape(tensor.shape)
