"""Batches that fit a memory budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, Self, TypeVar

from pellucid.focus.tokens import Tokenised
from pellucid.models.batching import map_by_length

R = TypeVar("R")
Item = TypeVar("Item", bound=Tokenised)


@dataclass(frozen=True)
class Sizes:
    """The larger of the encoder's and the decoder's."""

    hidden: int
    inner: int
    heads: int
    layers: int
    vocabulary: int

    @classmethod
    def of(cls, model: Any) -> Self:
        """Families name their sizes differently, and some keep a config for each side."""
        configs = [model.config, *(getattr(model.config, side, None) for side in ("encoder", "decoder"))]

        def largest(*names: str) -> int:
            return int(max(getattr(config, name, None) or 0 for config in configs for name in names))

        vocabulary, hidden = model.get_output_embeddings().weight.shape
        hidden = max(hidden, largest("hidden_size"))
        return cls(
            hidden=hidden,
            inner=largest("d_ff", "encoder_ffn_dim", "decoder_ffn_dim", "intermediate_size") or 4 * hidden,
            heads=largest("num_attention_heads", "decoder_attention_heads") or hidden // 64,
            layers=largest("num_hidden_layers", "decoder_layers", "num_decoder_layers") or 12,
            vocabulary=vocabulary,
        )

    def row_bytes(self, source: int, target: int, *, every_layer: bool) -> int:
        """A generous estimate of what one row holds at its peak. A backward pass keeps every layer's share."""
        tokens = source + target
        layer = tokens * (10 * self.hidden + 4 * self.inner) + 3 * self.heads * tokens**2
        layers, copies_of_logits = (self.layers + 1, 4) if every_layer else (1, 2)
        return 4 * (layers * layer + copies_of_logits * target * self.vocabulary)

    def search_bytes(self, source: int, target: int, beams: int) -> int:
        """The encoder's pass, and each beam's cache and scores."""
        cache = 4 * 2 * self.layers * self.hidden * (source + target)
        return self.row_bytes(source, 1, every_layer=False) + beams * (cache + 16 * self.vocabulary)


def map_within_budget(
    function: Callable[[list[Item]], Sequence[R]],
    items: Sequence[Item],
    cost: Callable[[int, int], int],
    memory_mb: float,
    description: str,
) -> list[R]:
    """`cost` is a row's bytes, from its source and target lengths. Neighbours with one source stay together.

    A row that passes the budget by itself runs alone.
    """
    longest = max((len(item.target) for item in items), default=0)
    return map_by_length(
        function,
        items,
        lambda item: cost(len(item.source), longest),
        description,
        int(memory_mb * 1e6),
        most_padding=inf,
    )
