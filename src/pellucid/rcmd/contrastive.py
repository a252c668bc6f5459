"""The similarity of every sentence of one batch with every sentence of another, and the loss on it (section 3.4).

Each similarity takes x [a, m, hidden] and y [b, n, hidden] with their masks, and returns [a, b].
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from pellucid.models.masking import masked_mean
from pellucid.rcmd.model import cosines

TILE = 2**21
"""The token cosines that the sparse form holds at once, unless one sentence of x has more."""

BELOW_ANY_COSINE = -2


def contrastive_loss(similarity: Tensor, temperature: float) -> Tensor:
    """InfoNCE on [premise, 2 * premise]: the batch's positives in the premises' order, then its hard negatives."""
    return cross_entropy(similarity / temperature, torch.arange(len(similarity), device=similarity.device))


def pooled_similarity(x: Tensor, x_mask: Tensor, y: Tensor, y_mask: Tensor) -> Tensor:
    """The cosine of the mean vectors, for SimCSE-avg."""
    return cosines(masked_mean(x, x_mask[..., None], dim=1), masked_mean(y, y_mask[..., None], dim=1))


def dense_similarity(x: Tensor, x_mask: Tensor, y: Tensor, y_mask: Tensor) -> Tensor:
    """RCMD as it is written, with all a × b × m × n cosines in memory."""
    similarity = torch.einsum("amh,bnh->abmn", normalize(x, dim=2), normalize(y, dim=2))
    x_mask, y_mask = x_mask[:, None], y_mask[None]  # [a, 1, m] and [1, b, n]
    similarity = similarity.masked_fill(~(x_mask[..., :, None] & y_mask[..., None, :]), BELOW_ANY_COSINE)
    forward = masked_mean(similarity.max(dim=3).values, x_mask, dim=2)
    backward = masked_mean(similarity.max(dim=2).values, y_mask, dim=2)
    return (forward + backward) / 2


def sparse_similarity(x: Tensor, x_mask: Tensor, y: Tensor, y_mask: Tensor) -> Tensor:
    """The same in tiles. Only the best matches carry gradient, so their places are all that it keeps."""
    x_mass, y_mass = (mask.to(x.dtype) / (2 * mask.sum(1, keepdim=True)) for mask in (x_mask, y_mask))
    similarity: Tensor = _BestMatches.apply(normalize(x, dim=2), x_mass, normalize(y, dim=2), y_mass)
    return similarity


class _BestMatches(torch.autograd.Function):
    """Σ mass × best dot product, over both sentences' tokens. Padding has no mass."""

    @staticmethod
    def forward(context: Any, x: Tensor, x_mass: Tensor, y: Tensor, y_mass: Tensor) -> Tensor:
        scores, rights, lefts = [], [], []
        for rows in _tiles(x, y):
            tile = torch.einsum("amh,bnh->ambn", x[rows], y)
            tile.masked_fill_((x_mass[rows] == 0)[:, :, None, None], BELOW_ANY_COSINE)
            tile.masked_fill_(y_mass == 0, BELOW_ANY_COSINE)
            right, left = tile.max(dim=3, keepdim=True), tile.max(dim=1, keepdim=True)
            scores.append((right.values * x_mass[rows, :, None, None]).sum((1, 3)) + (left.values * y_mass).sum((1, 3)))
            rights.append(right.indices)
            lefts.append(left.indices)
        context.save_for_backward(x, x_mass, y, y_mass, torch.cat(rights), torch.cat(lefts))
        return torch.cat(scores)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, Tensor, None]:
        x, x_mass, y, y_mass, rights, lefts = context.saved_tensors  # The last two: [a, m, b, 1] and [a, 1, b, n]
        x_gradient, y_gradient = torch.empty_like(x), y.new_zeros(y_mass.numel(), y.shape[2])
        for rows in _tiles(x, y):
            weight = gradient[rows, None, :, None]
            plan = x.new_zeros(*x_mass[rows].shape, *y_mass.shape)  # [a, m, b, n]
            plan.scatter_add_(3, rights[rows], weight * x_mass[rows, :, None, None])
            plan.scatter_add_(1, lefts[rows], weight * y_mass)
            plan = plan.flatten(2)
            x_gradient[rows] = plan @ y.flatten(0, 1)
            y_gradient.addmm_(plan.flatten(0, 1).T, x[rows].flatten(0, 1))
        return x_gradient, None, y_gradient.view_as(y), None


def _tiles(x: Tensor, y: Tensor) -> list[slice]:
    size = max(TILE // (x.shape[1] * y.shape[0] * y.shape[1]), 1)
    return [slice(start, start + size) for start in range(0, len(x), size)]
