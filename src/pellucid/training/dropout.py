"""Faster dropout on a CPU. Torch draws a whole random number for each value, which is a third of a T5's training."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

LEVELS = 2**16


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Each draw of 64 bits decides four values. The rate is therefore rounded to a multiple of 1 / 65,536."""
    dropped = round(p * LEVELS)
    if not (training and input.is_cpu and 0 < dropped < LEVELS) or inplace:
        return functional.dropout(input, p, training, inplace)
    draws = torch.empty(input.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None).view(torch.int16)
    kept = draws[: input.numel()].view(input.shape) >= dropped - LEVELS // 2
    return input * kept.view(torch.uint8).to(input.dtype).mul_(LEVELS / (LEVELS - dropped))


def attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """Torch's `scaled_dot_product_attention`, whose dropout cannot be replaced from outside."""
    if not (dropout_p and query.is_cpu) or enable_gqa:
        return functional.scaled_dot_product_attention(
            query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
        )
    scores = (query * (query.shape[-1] ** -0.5 if scale is None else scale)) @ key.mT
    mask = torch.ones(scores.shape[-2:], dtype=torch.bool).tril() if is_causal else attn_mask
    if mask is not None:
        lowest = torch.finfo(scores.dtype).min
        hides = mask.dtype == torch.bool
        scores = scores.masked_fill(~mask, lowest) if hides else scores + mask.clamp(min=lowest).to(scores.dtype)
    return dropout(scores.softmax(-1), dropout_p) @ value


class FastDropout(TorchFunctionMode):
    """Within this block, any model calls the two functions above in place of torch's."""

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        return _REPLACED.get(function, function)(*args, **kwargs or {})


_REPLACED: dict[object, Callable[..., Tensor]] = {
    functional.dropout: dropout,
    functional.scaled_dot_product_attention: attention,
}
