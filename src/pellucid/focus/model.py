"""Focus vectors (Ji et al. 2022, section 3.2), attached to an unchanged model by hooks."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from pellucid.errors import InputError


def encoder_layers(model: Any) -> nn.ModuleList:
    encoder = model.get_encoder()
    for name in ("block", "layers"):  # T5's name, and that of BART and Blenderbot
        if isinstance(layers := getattr(encoder, name, None), nn.ModuleList):
            return layers
    raise InputError(f"Cannot find the encoder layers of {type(model).__name__}. T5 and BART models work.")


class FocusVectors(nn.Module):
    """A scale and a bias for highlighted tokens and another pair for the rest, at each of the encoder's depths.

    Depth 0 is the input embeddings and depth L the output. They start as the identity.
    """

    def __init__(self, layers: int, hidden_size: int) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.ones(layers + 1, 2, hidden_size))
        self.bias = nn.Parameter(torch.zeros(layers + 1, 2, hidden_size))

    def forward(self, hidden: Tensor, depth: int, highlighted: Tensor) -> Tensor:
        """h ⊙ scale[l, c] + bias[l, c], for hidden [batch, token, hidden] and highlighted [batch, token]."""
        focus = highlighted[..., None]
        scale = torch.where(focus, self.scale[depth, 1], self.scale[depth, 0])
        return hidden * scale + torch.where(focus, self.bias[depth, 1], self.bias[depth, 0])

    @contextmanager
    def attached(self, model: Any, highlighted: Tensor) -> Iterator[None]:
        """Steer `model` by one batch's highlights until the block ends."""
        layers = encoder_layers(model)

        def before_layer(depth: int, _: nn.Module, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
            return (self(inputs[0], depth, highlighted), *inputs[1:])

        def after_encoder(_: nn.Module, __: object, output: Any) -> None:
            output.last_hidden_state = self(output.last_hidden_state, len(layers), highlighted)

        with ExitStack() as hooks:
            for depth, layer in enumerate(layers):
                hooks.enter_context(layer.register_forward_pre_hook(partial(before_layer, depth)))
            hooks.enter_context(model.get_encoder().register_forward_hook(after_encoder))
            yield
