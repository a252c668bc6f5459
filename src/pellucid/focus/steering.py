"""The ways to make a frozen model follow highlights (Ji et al. 2022, sections 3.2 and 4.1)."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from pellucid.focus.model import FocusVectors


class Steerer:
    """Changes nothing. Each method overrides one stage. All masks are [batch, source token]."""

    def input_ids(self, ids: Tensor, highlighted: Tensor, content: Tensor, padding: int) -> Tensor:
        """`content` marks the source's own tokens."""
        return ids

    def encoding(self, model: Any, highlighted: Tensor) -> AbstractContextManager[None]:
        return nullcontext()

    def decoding(self, model: Any, highlighted: Tensor, content: Tensor, mask: Tensor) -> AbstractContextManager[None]:
        return nullcontext()


UNSTEERED = Steerer()


class Padding(Steerer):
    """What is not highlighted becomes the padding token. A source with no highlight stays whole."""

    def input_ids(self, ids: Tensor, highlighted: Tensor, content: Tensor, padding: int) -> Tensor:
        return ids.masked_fill(content & ~highlighted & highlighted.any(1, keepdim=True), padding)


@dataclass(frozen=True)
class Vectors(Steerer):
    """A source with no highlight is left unsteered."""

    vectors: FocusVectors
    strength: float = 1.0
    always: bool = False
    """Steer even those, as the control that has no highlights must."""

    def encoding(self, model: Any, highlighted: Tensor) -> AbstractContextManager[None]:
        return self.vectors.attached(model, highlighted, self.strength * (highlighted.any(1) | self.always))


@dataclass(frozen=True)
class AttentionOffset(Steerer):
    """Added to the highlighted tokens' cross-attention logits, in every head and layer of the decoder."""

    offset: float
    rest: float = 0
    """Added to those of the source's other tokens."""

    @contextmanager
    def decoding(self, model: Any, highlighted: Tensor, content: Tensor, mask: Tensor) -> Iterator[None]:
        # A mask of four dimensions and of floats goes as it is to fused and eager attention alike.
        logits = torch.where(highlighted, self.offset, self.rest * content).to(model.dtype)
        logits = logits.masked_fill(~mask, torch.finfo(model.dtype).min)

        def before_decoder(_: nn.Module, args: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
            beams = len(named["encoder_hidden_states"]) // len(logits)
            return args, named | {"encoder_attention_mask": logits.repeat_interleave(beams, 0)[:, None, None]}

        with model.get_decoder().register_forward_pre_hook(before_decoder, with_kwargs=True):
            yield
