"""Tensor operations that ignore padding."""

import torch
from torch import Tensor


def masked_softmax(scores: Tensor, mask: Tensor, dim: int) -> Tensor:
    """Softmax over the positions where `mask` is true. Masking comes first, so padding cannot set the maximum."""
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(dim) * mask


def masked_mean(values: Tensor, mask: Tensor, dim: int) -> Tensor:
    """The mean over the positions where `mask`, broadcast to `values`, is true."""
    return (values * mask).sum(dim) / mask.sum(dim).clamp(min=1)
