"""Learning each bias as a multiple of its state's size.

Adam's steps have one size, and T5's inner states are hundreds of times its output. In plain units the inner biases
would hardly learn, and the last would swamp the text.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from pellucid.focus.likelihood import encoded
from pellucid.focus.model import FocusVectors
from pellucid.focus.steering import Vectors
from pellucid.focus.tokens import Tokenised
from pellucid.models.backbones import Backbone


@torch.no_grad()
def state_sizes(backbone: Backbone, sources: Sequence[Tokenised]) -> Tensor:
    """The root mean square of each unit of the encoder's states [depth, 1, hidden]."""
    identity = FocusVectors.for_model(backbone.model)
    squares, tokens = torch.zeros_like(identity.bias[:, :1]), 0

    def measure(_module: nn.Module, inputs: tuple[Any, ...]) -> None:
        hidden, depth, *_ = inputs
        squares[depth] += hidden.square().sum((0, 1))

    identity.register_forward_pre_hook(measure)
    for item in sources:  # One at a time, so that there is no padding
        with encoded(backbone, [item], Vectors(identity)):
            tokens += len(item.source)
    return (squares / max(tokens, 1)).sqrt()


@contextmanager
def biases_in_units(vectors: FocusVectors, units: Tensor) -> Iterator[None]:
    """For vectors whose biases are still zero. When the block ends, they are plain numbers again."""

    class Scaled(nn.Module):
        def forward(self, bias: Tensor) -> Tensor:
            return bias * units

    parametrize.register_parametrization(vectors, "bias", Scaled())
    try:
        yield
    finally:
        parametrize.remove_parametrizations(vectors, "bias")
