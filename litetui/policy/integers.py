"""Frozen layers in 8-bit arithmetic, which an x86 processor does twice as fast as floating point.

Inputs and weights are first mixed by a Hadamard matrix. That leaves their product as it was, and
spreads the few huge values that would otherwise round all the rest to zero. What is trained stays
in floating point.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from kit.native import hot_loop
from litetui.training.settings import LORA_SCALE

_BLOCK, _TINY = 32, 1e-20
# Without VNNI, pairs of products are summed in 16 bits, which larger weights could overflow.
_MOST_WEIGHT = 127 if torch.cpu.get_capabilities().get("avx512_vnni") else 63
_MOST_INPUT, _ZERO = 127, 128


def is_quicker(device: torch.device) -> bool:
    has_kernels = torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2")
    return device.type == "cpu" and bool(has_kernels)


def fixed_layer(weight: Tensor, bias: Tensor | None) -> Callable[[Tensor], Tensor]:
    """Takes no gradient."""
    return partial(_Layer.apply, _Product(weight), None, bias, None, None)


def adapted_layer(
    weight: Tensor, bias: Tensor | None, down: Tensor | None, up: Tensor | None
) -> Callable[[Tensor], Tensor]:
    """`down` and `up` are LoRA's matrices, if it has them."""
    return partial(_Layer.apply, _Product(weight), _Product(weight.T), bias, down, up)


class _Product:
    """Multiplies rows by the transpose of `weight`."""

    def __init__(self, weight: Tensor) -> None:
        self._block = math.gcd(weight.shape[1], _BLOCK)
        mixed = self._mixed(weight.detach().float() / self._block)
        largest = mixed.abs().amax(1, keepdim=True).clamp_(min=_TINY)
        self._scales = largest.flatten() / (_MOST_WEIGHT * _MOST_INPUT)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        rounded = mixed.mul_(_MOST_WEIGHT / largest).round_().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, None)

    def __call__(self, rows: Tensor) -> Tensor:
        bits = self._mixed(rows.detach()).bfloat16().view(torch.uint16)
        rounded, largest = torch.empty(rows.shape, dtype=torch.uint8), bits.new_empty(len(rows), 1)
        _round_rows(bits.numpy(), rounded.numpy(), largest.numpy())
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, _ZERO),
            *(self._packed, self._scales, self._zeros),
            *(None, 1.0, 0, rows.dtype, "none", [], ""),
        )
        return product.mul_(largest.view(torch.bfloat16).to(rows.dtype))

    def _mixed(self, rows: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            mixed = rows.reshape(-1, self._block) @ _hadamard(self._block, rows.dtype)
        return mixed.view(rows.shape)


@hot_loop
def _round_rows(
    bits: NDArray[np.uint16], rounded: NDArray[np.uint8], largest: NDArray[np.uint16]
) -> None:
    """In one pass what takes torch five. `bits` and `largest` are bf16, which numpy lacks."""
    for row in range(len(bits)):
        most = np.uint16(0)
        for column in range(bits.shape[1]):
            most = max(most, np.uint16(bits[row, column] & 0x7FFF))
        largest[row, 0] = most
        scale = np.float32(_MOST_INPUT / (np.uint32(most << 16).view(np.float32) + _TINY))
        for column in range(bits.shape[1]):
            value = np.uint32(bits[row, column] << 16).view(np.float32)
            # The cast rounds down, hence the half.
            rounded[row, column] = np.int32(value * scale + np.float32(_ZERO + 0.5))


class _Layer(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        onward: _Product,
        back: _Product | None,
        bias: Tensor | None,
        down: Tensor | None,
        up: Tensor | None,
        inputs: Tensor,
    ) -> Tensor:
        rows = inputs.flatten(0, -2)
        outputs, context.back = onward(rows), back
        if bias is not None:
            outputs += bias
        if down is not None and up is not None:
            down, up = down.to(rows.dtype), up.to(rows.dtype)
            narrow = rows @ down.T * LORA_SCALE
            outputs.addmm_(narrow, up.T)
            context.save_for_backward(rows, narrow, down, up)
        return outputs.view(*inputs.shape[:-1], -1)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        of_outputs = gradient.flatten(0, -2)
        of_rows, of_down, of_up = context.back(of_outputs), None, None
        if context.saved_tensors:
            rows, narrow, down, up = context.saved_tensors
            of_narrow = of_outputs @ up * LORA_SCALE
            of_rows.addmm_(of_narrow, down)
            of_down, of_up = of_narrow.T @ rows, (narrow.T @ of_outputs).T
        return None, None, None, of_down, of_up, of_rows.unflatten(0, gradient.shape[:-1])


@cache
def _hadamard(size: int, dtype: torch.dtype) -> Tensor:
    """Times its transpose, it is `size` times the identity."""
    if size == 1:
        return torch.ones(1, 1, dtype=dtype)
    return torch.kron(torch.tensor([[1, 1], [1, -1]], dtype=dtype), _hadamard(size // 2, dtype))
