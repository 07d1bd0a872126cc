"""Reads safetensors one tensor at a time, with any LoRA adapter folded in."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from litetui.errors import UserError

Tensor = NDArray[np.float32]

_PEFT_PREFIX = "base_model.model."


@dataclass(frozen=True)
class Adapter:
    """A checkpoint over a base: LoRA pairs to fold in, or whole tensors to use instead."""

    path: Path
    # LoRA's alpha over its rank.
    scale: float


class Weights:
    """Named as in transformers."""

    def __init__(self, folder: Path, adapter: Adapter | None = None) -> None:
        files = sorted(folder.glob("model*.safetensors"))
        if not files:
            raise UserError(f"{folder} has no weights in safetensors")
        self._base = {name: tensor for path in files for name, tensor in _index(path).items()}
        self._scale = adapter.scale if adapter else 0.0
        self._tuned = _index(adapter.path) if adapter else {}
        known = {name for base in self._base for name in (base, *_adapter_names(base))}
        if adapter and not (self._tuned and self._tuned.keys() <= known):
            raise UserError(f"{adapter.path} is not a checkpoint of {folder}")

    @property
    def names(self) -> list[str]:
        return [name for name in self._base if not name.endswith("inv_freq")]

    def read(self, name: str) -> Tensor:
        tensor, (down, up) = (
            _values(self._tuned.get(name, self._base[name])),
            map(self._tuned.get, _adapter_names(name)),
        )
        if not (down and up and name.endswith(".weight")):
            return tensor
        if (up.shape[0], down.shape[1]) != tensor.shape:
            raise UserError(f"{up.data_range.filename} was trained on a model of another size")
        merged: Tensor = tensor + (_values(up) * np.float32(self._scale)) @ _values(down)
        return merged


def _adapter_names(name: str) -> list[str]:
    return [f"{_PEFT_PREFIX}{name.removesuffix('.weight')}.lora_{half}.weight" for half in "AB"]


def _index(path: Path) -> dict[str, LocalTensor]:
    try:
        tensors = SafetensorsLocal(path).tensors
        ends = [each.data_range.offset + each.data_range.size for each in tensors.values()]
        if max(ends, default=0) <= path.stat().st_size:
            return tensors
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise UserError(f"{path} is not a whole safetensors file")


def _values(tensor: LocalTensor) -> Tensor:
    content = tensor.mmap_bytes()
    if tensor.dtype == "BF16":
        # The upper half of a 32-bit float.
        return (
            (content.view(np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(tensor.shape)
        )
    if tensor.dtype not in ("F16", "F32"):
        raise UserError(
            f"{tensor.data_range.filename} holds {tensor.dtype}, which cannot be converted"
        )
    return content.view(f"float{tensor.dtype[1:]}").astype(np.float32).reshape(tensor.shape)
