"""Lets the model read many texts as one unpadded row. Only attention knows where each begins."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Protocol

import torch
import transformers
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

IMPLEMENTATION = "litetui"
# Rows attend in this many groups, so that one long text does not slow all the others.
_GROUPS = 6


class Layout(Protocol):
    places: Tensor

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        """Each tensor is tokens by heads by width."""


class Packed:
    """Whole texts, end to end. With a cache, they fill its first rows."""

    def __init__(
        self, lengths: Sequence[int], device: torch.device, cache: Tensor | None = None
    ) -> None:
        counts = torch.tensor(lengths)
        is_token = torch.arange(max(lengths)) < counts[:, None]
        self._rows, self.places = is_token.nonzero().to(device).unbind(1)
        self._lengths, self._shape, self._cache = [*lengths], is_token.shape, cache
        self._slots = self._rows * max(lengths) + self.places
        self.last_tokens = (counts.cumsum(0) - 1).to(device)

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        if self._cache is not None:
            _remember(self._cache[layer], self._rows, self.places, key, value)
        if query.is_cuda:
            return self.attend_together(query, key, value, scale)
        # On a processor, plain products for one text at a time beat torch's fused attention.
        # The heads that share keys pose as several queries.
        shared = query.unflatten(1, (key.shape[1], -1)).mul(scale)
        texts = (each.split(self._lengths) for each in (shared, key, value))
        attended = []
        for queries, keys, values in zip(*texts, strict=True):
            scores = torch.baddbmm(
                _causal_mask(len(keys), shared.shape[2], value.dtype),
                queries.transpose(0, 1).flatten(1, 2),
                keys.permute(1, 2, 0),
            )
            mixed = scores.softmax(-1) @ values.transpose(0, 1)
            attended.append(mixed.unflatten(1, (len(keys), -1)).transpose(0, 1))
        return torch.cat(attended).flatten(1, 2)

    def attend_together(self, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        # Padding comes last, where causal attention ignores it.
        attended = _causal(self._padded(query), self._padded(key), self._padded(value), scale)
        return attended.flatten(0, 1).index_select(0, self._slots)

    def _padded(self, tokens: Tensor) -> Tensor:
        padded = tokens.new_zeros(self._shape.numel(), *tokens.shape[1:])
        return padded.index_copy_(0, self._slots, tokens).view(*self._shape, *tokens.shape[1:])


class Stepping:
    """One new token for each of the cache's first rows. `lengths` count that token."""

    def __init__(self, lengths: Sequence[int], cache: Tensor) -> None:
        self._cache, device = cache, cache.device
        self._rows = torch.arange(len(lengths), device=device)
        self.places = torch.tensor(lengths, device=device) - 1
        size = cache.shape[2] // _GROUPS + 1
        self._groups = []
        for first in range(0, len(lengths), size):
            rows = slice(first, min(first + size, len(lengths)))
            is_past = torch.arange(max(lengths[rows]), device=device) <= self.places[rows, None]
            self._groups.append((rows, is_past[:, None, None].to(cache.dtype).log()))

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        cache = self._cache[layer]
        _remember(cache, self._rows, self.places, key, value)
        # The heads that share keys pose as several queries, so the keys are never repeated.
        shared = query.to(cache.dtype).unflatten(1, (key.shape[1], -1))
        attended = []
        for rows, mask in self._groups:
            keys, values = cache[:, rows, :, : mask.shape[-1]]
            attended.append(
                scaled_dot_product_attention(shared[rows], keys, values, mask, scale=scale)
            )
        return torch.cat(attended).flatten(1, 2)


def cache_shape(config: Any, rows: int, length: int) -> torch.Size:
    """Layer, key or value, row, head, place, width."""
    width = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    heads = config.num_key_value_heads
    return torch.Size((config.num_hidden_layers, 2, rows, heads, length, width))


def _causal(query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
    """Each tensor is texts by tokens by heads by width."""
    query, key, value = (each.transpose(1, 2) for each in (query, key, value))
    return scaled_dot_product_attention(
        query, key, value, is_causal=True, scale=scale, enable_gqa=True
    ).transpose(1, 2)


@lru_cache(64)
def _causal_mask(tokens: int, queries_each: int, dtype: torch.dtype) -> Tensor:
    return torch.ones(tokens, tokens, dtype=dtype).tril().log().repeat_interleave(queries_each, 0)


def _remember(cache: Tensor, rows: Tensor, places: Tensor, key: Tensor, value: Tensor) -> None:
    cache[0][rows, :, places] = key.to(cache.dtype)
    cache[1][rows, :, places] = value.to(cache.dtype)


def _attend(
    module: Any, *inputs: Tensor, layout: Layout, scaling: float, **_: Any
) -> tuple[Tensor, None]:
    query, key, value = (each[0].transpose(0, 1) for each in inputs[:3])
    return layout.attend(module.layer_idx, query, key, value, scaling)[None], None


transformers.AttentionInterface.register(IMPLEMENTATION, _attend)
