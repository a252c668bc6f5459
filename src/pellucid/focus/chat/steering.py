"""Steering a source that has already been read. Each row of a batch has its own highlight and strength."""

from dataclasses import dataclass

import torch
from torch import Tensor

from pellucid.focus.adaptive import adaptive_offsets
from pellucid.focus.chat.attention import HIDDEN, Context, run
from pellucid.focus.chat.decoder import Cache, Decoder
from pellucid.focus.chat.prompts import Prompt
from pellucid.focus.model import FocusVectors


@dataclass(frozen=True)
class Highlighted:
    decoder: Decoder
    prompt: Prompt
    cache: Cache
    highlighted: Tensor
    """[row, token]."""
    strength: Tensor
    """[row]."""

    @property
    def content(self) -> Tensor:
        """Which of the cache's tokens are the source's, and not the template's [token]."""
        return torch.tensor([start < end for start, end in self.prompt.source.offsets], device=self.decoder.device)

    def with_offsets(self, highlight: Tensor | float, rest: Tensor | float = 0) -> Context:
        context = self.decoder.context(self.cache)
        context.bias = torch.where(self.highlighted, highlight, rest * self.content)
        return context

    def with_rest_hidden(self) -> Context:
        return self.with_offsets(0, HIDDEN)

    def with_adaptive_offsets(self) -> Context:
        offsets = list(map(adaptive_offsets, self._shares().tolist(), self.strength.tolist()))
        return self.with_offsets(*torch.tensor(offsets, device=self.decoder.device).T[..., None])

    def with_vectors(self, vectors: FocusVectors) -> Context:
        """Focus vectors scale and shift each layer's keys and values, as they would an encoder's states."""
        context, content = self.decoder.context(self.cache), self.content[:, None]
        for layer, (keys, values) in self.cache.layers.items():
            states = torch.cat([keys, values], dim=1).transpose(1, 2)  # [1, token, key and value heads, size]
            steered = vectors(states.flatten(2), layer, self.highlighted, self.strength)
            steered = torch.where(content, steered.to(states.dtype), states.flatten(2)).unflatten(2, states.shape[2:])
            keys, values = steered.transpose(1, 2).chunk(2, dim=1)
            context.layers[layer] = keys, values
        return context

    @torch.no_grad()
    def _shares(self) -> Tensor:
        """Of the attention that the question pays the source, over all heads and layers [row]."""
        layers: list[Tensor] = []

        def record(logits: Tensor) -> Tensor:
            layers.append(logits.softmax(3).sum((0, 1, 2)).float())
            return logits

        context = self.decoder.context(self.cache)
        context.adjust, context.keep = record, False
        run(self.decoder.model, context, torch.tensor([self.prompt.question], device=self.decoder.device))
        weights = torch.stack(layers).sum(0)[: len(self.cache.ids)] * self.content
        return self.highlighted.float() @ weights / weights.sum()
