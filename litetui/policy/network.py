"""A base model, loaded for tuning. What is trained is fp32, and is computed under autocast."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import peft
import safetensors
import torch
import transformers
from torch import Tensor

from litetui.errors import UserError
from litetui.policy import integers
from litetui.policy.attention import IMPLEMENTATION, Layout
from litetui.policy.device import working_type
from litetui.training.settings import LORA_RANK, LORA_SCALE


class Network:
    def __init__(self, base: Path, is_lora: bool, device: torch.device) -> None:
        transformers.logging.disable_progress_bar()
        self.device, self.dtype = device, working_type(device)
        try:
            self.model: Any = transformers.AutoModelForCausalLM.from_pretrained(
                base,
                dtype=self.dtype if is_lora else torch.float32,
                attn_implementation=IMPLEMENTATION,
                use_safetensors=True,
                trust_remote_code=False,
            )
        except (OSError, safetensors.SafetensorError) as error:
            raise UserError(f"cannot load the weights in {base}: {error}") from error
        whole = self.model.to(device)
        if is_lora:
            adapters = peft.LoraConfig(
                r=LORA_RANK, lora_alpha=LORA_SCALE * LORA_RANK, target_modules="all-linear"
            )
            # This changes `model` in place, and keeps the adapters in fp32.
            whole = peft.get_peft_model(whole, adapters)
        kind = peft.tuners.lora.Linear if is_lora else torch.nn.Linear
        layers: list[Any] = [each for each in self.model.model.modules() if isinstance(each, kind)]
        self._linear: list[Any] = [*layers, self.model.lm_head]
        self._is_rounded = integers.is_quicker(device)
        # By the names that they have in a checkpoint.
        self.trained: dict[str, Tensor] = {
            name.replace(".default", ""): weight
            for name, weight in whole.named_parameters()
            if weight.requires_grad
        }
        self.weights = _as_one([*self.trained.values()])
        if is_lora:
            for layer in self._linear:
                # Autocast would only cast the input back again.
                layer.cast_input_dtype_enabled = False
                if self._is_rounded:
                    layer.forward = integers.adapted_layer(layer.weight, layer.bias, *_pair(layer))

    def hidden(self, tokens: Sequence[int], layout: Layout) -> Tensor:
        row = torch.tensor([tokens], device=self.device)
        output = self.model.model(
            row, position_ids=layout.places[None], use_cache=False, layout=layout
        )
        hidden: Tensor = output.last_hidden_state[0]
        return hidden

    def logits(self, hidden: Tensor) -> Tensor:
        logits: Tensor = self.model.lm_head(hidden)
        return logits

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, self.dtype is torch.bfloat16)

    @contextmanager
    def for_sampling(self) -> Iterator[None]:
        """Each linear layer runs on a fixed copy of its weights, with any adapter folded in."""
        usual = [layer.forward for layer in self._linear]
        # With so few rows at a time, bf16 is quicker than rounding to 8 bits.
        is_rounded = self._is_rounded and self.dtype is torch.float32
        fixed = integers.fixed_layer if is_rounded else _fixed_layer
        with torch.no_grad():
            try:
                for layer in self._linear:
                    weight = layer.weight
                    if isinstance(layer, peft.tuners.lora.Linear):
                        weight = weight + layer.get_delta_weight("default")
                    layer.forward = fixed(weight.to(self.dtype), layer.bias)
                with self.autocast():
                    yield
            finally:
                for layer, forward in zip(self._linear, usual, strict=True):
                    layer.forward = forward

    def take(self, tensors: Mapping[str, Tensor], source: Path) -> None:
        for name, weight in self.trained.items():
            if name not in tensors or tensors[name].shape != weight.shape:
                raise UserError(f"{source} is a checkpoint of another model")
            weight.data.copy_(tensors[name])


def _pair(layer: Any) -> tuple[Tensor | None, Tensor | None]:
    if not hasattr(layer, "lora_A"):
        return None, None
    return layer.lora_A["default"].weight, layer.lora_B["default"].weight


def _fixed_layer(weight: Tensor, bias: Tensor | None) -> Callable[[Tensor], Tensor]:
    return lambda rows: torch.nn.functional.linear(rows, weight, bias)


def _as_one(weights: list[Tensor]) -> Tensor:
    """Makes the weights and their gradients views of one tensor, quick to step and to send."""
    whole = torch.cat([weight.data.flatten() for weight in weights]).requires_grad_()
    whole.grad = torch.zeros_like(whole)
    sizes = [weight.numel() for weight in weights]
    for weight, data, grad in zip(
        weights, whole.data.split(sizes), whole.grad.split(sizes), strict=True
    ):
        weight.data, weight.grad = data.view_as(weight), grad.view_as(weight)
    return whole
