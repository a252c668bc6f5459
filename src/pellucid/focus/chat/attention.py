"""Attention over a source that has already been read, with a say in how much each of its tokens is attended to.

For the length of a call, this takes the place of the model's own attention. So a source's cache can be shared, cut and
steered in one way, whatever the model's kind of cache, and whether it would have used SDPA or eager attention.
"""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, scaled_dot_product_attention
from transformers import AttentionInterface

NAME = "pellucid"
HIDDEN = -1e9
"""As a bias on a token's logits, it gets no attention."""

Layer = tuple[Tensor, Tensor]
"""A layer's keys and values, each [row or 1, key head, token, size]."""


@dataclass
class Context:
    """All that a batch of rows has read so far. `run` adds to it."""

    layers: dict[int, Layer]
    """What had been read at the start. Rows that share it do not copy it for each word that they write."""
    positions: Tensor
    """[row or 1, token]. Padding has -1."""
    bias: Tensor | None = None
    """Added to the logits of the first tokens [row, token], in every head and layer."""
    adjust: Callable[[Tensor], Tensor] | None = None
    """Sees each layer's logits [row, head, query, token], and returns those to use."""
    keep: bool = True
    """Whether to remember the new tokens. Scoring need not."""
    added: dict[int, Layer] = field(default_factory=dict)
    _masks: dict[int | None, Tensor] = field(default_factory=dict)

    def all_layers(self) -> dict[int, Layer]:
        return self.layers | {number: _joined(self.layers.get(number), new) for number, new in self.added.items()}

    def mask(self, queries: int, sharing: int, window: int | None, dtype: torch.dtype) -> Tensor:
        """What to add to the logits of the last `queries` tokens [row or 1, 1, sharing head × query, token]."""
        if window not in self._masks:
            distance = self.positions[:, -queries:, None] - self.positions[:, None]
            visible = (distance >= 0) & (self.positions[:, None] >= 0) & (distance < (window or torch.inf))
            mask = torch.where(visible, 0.0, HIDDEN)
            if self.bias is not None:
                mask = mask + pad(self.bias, (0, mask.shape[2] - self.bias.shape[1]))[:, None]
            self._masks[window] = mask.clamp(min=torch.finfo(dtype).min / 2).to(dtype).repeat(1, sharing, 1)[:, None]
        return self._masks[window]


_context: ContextVar[Context] = ContextVar("context")


def run(model: Any, context: Context, ids: Tensor, real: Tensor | None = None, *, logits: int = 1) -> Tensor:
    """Read `ids` [row, token] after the context, and return the last tokens' logits [row, `logits`, vocabulary].

    `real` is false where a row is padded.
    """
    real = torch.ones_like(ids, dtype=torch.bool) if real is None else real
    before = context.positions.expand(len(ids), -1)
    positions = ((before >= 0).sum(1, keepdim=True) + real.cumsum(1) - 1).masked_fill(~real, -1)
    context.positions, context._masks = torch.cat([before, positions], dim=1), {}
    usual, token = model.config._attn_implementation, _context.set(context)
    model.config._attn_implementation = NAME
    try:
        output = model(input_ids=ids, position_ids=positions.clamp(min=0), use_cache=False, logits_to_keep=logits)
    finally:
        model.config._attn_implementation = usual
        _context.reset(token)
    last: Tensor = output.logits[:, -logits:].float()
    return last


def _attend(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, _mask: object = None, **options: Any
) -> tuple[Tensor, None]:
    """Transformers calls this with the new tokens' query [row, head, token, size], and their keys and values."""
    context, layer = _context.get(), int(module.layer_idx)  # type: ignore[arg-type]
    earlier, recent = context.layers.get(layer), _joined(context.added.get(layer), (key, value))
    if context.keep:
        context.added[layer] = recent
    rows, heads, queries, size = query.shape
    grouped = query.reshape(rows, key.shape[1], -1, size)  # Heads that share their keys are computed as one
    mask = context.mask(queries, heads // key.shape[1], options.get("sliding_window"), query.dtype)
    scale, cap = options.get("scaling") or size**-0.5, options.get("softcap")
    if context.adjust is None and not cap and queries > 1:
        output = scaled_dot_product_attention(grouped, *_joined(earlier, recent), mask, scale=scale)
    else:
        keys, values = zip(*filter(None, [earlier, recent]), strict=True)
        logits = torch.cat([torch.einsum("rhqs,rhts->rhqt", scale * grouped, part) for part in keys], dim=3)
        logits = ((cap * torch.tanh(logits / cap) if cap else logits) + mask).view(rows, heads, queries, -1)
        weights = (context.adjust(logits) if context.adjust else logits).softmax(3).view(*grouped.shape[:3], -1)
        pairs = zip(weights.split([part.shape[2] for part in values], dim=3), values, strict=True)
        output = torch.stack([torch.einsum("rhqt,rhts->rhqs", *pair) for pair in pairs]).sum(0)
    return output.reshape(rows, heads, queries, -1).transpose(1, 2).contiguous(), None


def _joined(earlier: Layer | None, later: Layer) -> Layer:
    if earlier is None:
        return later
    pairs = zip(earlier, later, strict=True)
    keys, values = (torch.cat([old.expand(len(new), -1, -1, -1), new], dim=2) for old, new in pairs)
    return keys, values


AttentionInterface.register(NAME, _attend)
