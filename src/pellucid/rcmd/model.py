"""Sentence similarity as transport between token vectors (Lee et al. 2022, sections 3.1 to 3.3).

Every token has the same mass, and moving it costs 1 - cos. A plan T says how much moves between each pair,
so the similarity is Σ T_ij cos_ij, and each term is one pair's contribution.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, one_hot

from pellucid.rcmd.settings import Method
from pellucid.training.masking import masked_mean


def cosines(x: Tensor, y: Tensor) -> Tensor:
    """[m, n], from token vectors [m, hidden] and [n, hidden]."""
    return normalize(x, dim=1) @ normalize(y, dim=1).T


def relaxed_plan(x: Tensor, y: Tensor) -> Tensor:
    """RCMD: each token sends all its mass to its nearest one (the first, in a tie); both directions averaged."""
    similarity = cosines(x, y)
    m, n = similarity.shape
    return (one_hot(similarity.argmax(1), n) / m + one_hot(similarity.argmax(0), m).T / n) / 2


def exact_plan(x: Tensor, y: Tensor) -> Tensor:
    """The cheapest plan with both marginals fixed, by POT's network simplex."""
    import ot  # Slow to import, and training has no use for it

    cost = (1 - cosines(x, y)).double().cpu().numpy()
    m, n = cost.shape
    return torch.from_numpy(ot.emd(np.full(m, 1 / m), np.full(n, 1 / n), cost)).to(x)


def mean_pooling_plan(x: Tensor, y: Tensor) -> Tensor:
    """The rank-1 plan under which the similarity is the cosine of the two mean vectors."""
    return torch.outer(x.norm(dim=1) / x.sum(0).norm(), y.norm(dim=1) / y.sum(0).norm())


PLANS: dict[Method, Callable[[Tensor, Tensor], Tensor]] = {
    "rcmd": relaxed_plan,
    "exact": exact_plan,
    "mean_pooling": mean_pooling_plan,
}


def contributions(x: Tensor, y: Tensor, method: Method) -> Tensor:
    """T_ij cos_ij [m, n], which sums to the similarity."""
    return PLANS[method](x, y) * cosines(x, y)


def batch_similarity(x: Tensor, x_mask: Tensor, y: Tensor, y_mask: Tensor) -> Tensor:
    """RCMD [a, b] of every sentence of x [a, m, hidden] with every sentence of y [b, n, hidden]."""
    similarity = torch.einsum("amh,bnh->abmn", normalize(x, dim=2), normalize(y, dim=2))
    x_mask, y_mask = x_mask[:, None], y_mask[None]  # [a, 1, m] and [1, b, n]
    similarity = similarity.masked_fill(~(x_mask[..., :, None] & y_mask[..., None, :]), -2)  # Below any cosine
    forward = masked_mean(similarity.max(dim=3).values, x_mask, dim=2)
    backward = masked_mean(similarity.max(dim=2).values, y_mask, dim=2)
    return (forward + backward) / 2


def contrastive_loss(similarity: Tensor, temperature: float) -> Tensor:
    """InfoNCE on [premise, 2 * premise]: the batch's positives in the premises' order, then its hard negatives."""
    return cross_entropy(similarity / temperature, torch.arange(len(similarity), device=similarity.device))
