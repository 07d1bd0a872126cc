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
from litetui.policy.attention import IMPLEMENTATION, Layout
from litetui.policy.device import working_type
from litetui.training.settings import LORA_RANK, LORA_SCALE

_USUAL_ROWS = 64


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
        for layer in layers if is_lora else ():
            # Autocast would only cast the input back again.
            layer.cast_input_dtype_enabled = False
        self._linear: list[Any] = [*layers, self.model.lm_head]
        # By the names that they have in a checkpoint.
        self.trained: dict[str, Tensor] = {
            name.replace(".default", ""): weight
            for name, weight in whole.named_parameters()
            if weight.requires_grad
        }
        self.weights = _as_one([*self.trained.values()])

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
        with torch.no_grad():
            try:
                for layer in self._linear:
                    weight = layer.weight
                    if isinstance(layer, peft.tuners.lora.Linear):
                        weight = weight + layer.get_delta_weight("default")
                    layer.forward = _fixed_linear(weight.to(self.dtype), layer.bias)
                with self.autocast():
                    yield
            finally:
                for layer in self._linear:
                    vars(layer).pop("forward", None)

    def take(self, tensors: Mapping[str, Tensor], source: Path) -> None:
        for name, weight in self.trained.items():
            if name not in tensors or tensors[name].shape != weight.shape:
                raise UserError(f"{source} is a checkpoint of another model")
            weight.data.copy_(tensors[name])


def _fixed_linear(weight: Tensor, bias: Tensor | None) -> Callable[[Tensor], Tensor]:
    if weight.is_cpu and weight.dtype is torch.float32 and torch.backends.mkldnn.is_available():
        # Laid out for oneDNN once, as torch.compile would. On a few rows it is twice as fast.
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
        return lambda rows: torch.ops.mkldnn._linear_pointwise(rows, packed, bias, "none", [], "")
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
