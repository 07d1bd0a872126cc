"""Frozen layers in 8-bit arithmetic, which a processor without bf16 does twice as fast as fp32.

Inputs and weights are first mixed by a Hadamard matrix. That leaves their product as it was, and
spreads the few huge values that would otherwise round all the rest to zero. What is trained, and
its gradient, stay in fp32.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor

from litetui.training.settings import LORA_SCALE

_BLOCK = 32
# Without VNNI, pairs of products are summed in 16 bits, which larger weights could overflow.
_MOST_WEIGHT, _MOST_INPUT, _ZERO = 63, 127, 128


def is_quicker(device: torch.device, dtype: torch.dtype) -> bool:
    has_kernels = torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2")
    return device.type == "cpu" and dtype is torch.float32 and bool(has_kernels)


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
        self._mixer = _hadamard(math.gcd(weight.shape[1], _BLOCK))
        mixed, largest = self._mixed(weight.detach() / len(self._mixer))
        self._scales = largest.flatten() / (_MOST_WEIGHT * _MOST_INPUT)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        rounded = mixed.mul_(_MOST_WEIGHT / largest).round_().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, None)

    def __call__(self, rows: Tensor) -> Tensor:
        mixed, largest = self._mixed(rows)
        # The cast rounds down, hence the half.
        rounded = mixed.mul_(_MOST_INPUT / largest).add_(_ZERO + 0.5).to(torch.uint8)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, _ZERO),
            *(self._packed, self._scales, self._zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),
        )
        return product.mul_(largest)

    def _mixed(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        mixed = (rows.reshape(-1, len(self._mixer)) @ self._mixer).view(rows.shape)
        largest = torch.maximum(mixed.amax(1, keepdim=True), -mixed.amin(1, keepdim=True))
        return mixed, largest.clamp_(min=1e-20)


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
def _hadamard(size: int) -> Tensor:
    """Times its transpose, it is `size` times the identity."""
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), _hadamard(size // 2))
