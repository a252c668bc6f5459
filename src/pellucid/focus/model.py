"""Focus vectors (Ji et al. 2022, section 3.2), attached to an unchanged model by hooks."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Self

import torch
from torch import Tensor, nn

from pellucid.errors import InputError
from pellucid.models.devices import device_of


def encoder_layers(model: Any) -> nn.ModuleList:
    encoder = model.get_encoder()
    for name in ("block", "layers"):  # T5's name, and that of BART and Blenderbot
        if isinstance(layers := getattr(encoder, name, None), nn.ModuleList):
            return layers
    raise InputError(f"Cannot find the encoder layers of {type(model).__name__}. T5, BART and Blenderbot work.")


class FocusVectors(nn.Module):
    """A scale and a bias for highlighted tokens and another pair for the rest, at each of the encoder's depths.

    Depth 0 is the input embeddings and depth L the output. They start as the identity.
    """

    def __init__(self, layers: int, hidden_size: int) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.ones(layers + 1, 2, hidden_size))
        self.bias = nn.Parameter(torch.zeros(layers + 1, 2, hidden_size))

    @classmethod
    def for_model(cls, model: Any) -> Self:
        if not model.config.is_encoder_decoder:  # A chat model's depths are its layers, with their keys and values
            config = model.config.get_text_config()
            size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
            heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
            return cls(config.num_hidden_layers - 1, 2 * heads * size).to(device_of(model))
        return cls(len(encoder_layers(model)), model.config.hidden_size).to(device_of(model))

    def forward(self, hidden: Tensor, depth: int, highlighted: Tensor, strength: Tensor) -> Tensor:
        """h ⊙ scale[l, c] + bias[l, c], for hidden [batch, token, hidden] and highlighted [batch, token].

        `strength` [batch] multiplies both vectors' distance from the identity.
        """
        times, focus = strength[:, None, None], highlighted[..., None]
        scale, bias = 1 + times * (self.scale[depth] - 1), times * self.bias[depth]  # [batch, 2, hidden]
        return hidden * torch.where(focus, scale[:, 1:], scale[:, :1]) + torch.where(focus, bias[:, 1:], bias[:, :1])

    @contextmanager
    def attached(self, model: Any, highlighted: Tensor, strength: Tensor) -> Iterator[None]:
        """Steer `model` by one batch's highlights until the block ends."""
        layers = encoder_layers(model)

        def before_layer(depth: int, _: nn.Module, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
            return (self(inputs[0], depth, highlighted, strength), *inputs[1:])

        def after_encoder(_: nn.Module, __: object, output: Any) -> None:
            output.last_hidden_state = self(output.last_hidden_state, len(layers), highlighted, strength)

        with ExitStack() as hooks:
            for depth, layer in enumerate(layers):
                hooks.enter_context(layer.register_forward_pre_hook(partial(before_layer, depth)))
            hooks.enter_context(model.get_encoder().register_forward_hook(after_encoder))
            yield
