"""Sentence similarity as transport between token vectors (Lee et al. 2022, sections 3.1 to 3.3).

Every token has the same mass, and moving it costs 1 - cos. A plan T says how much moves between each pair,
so the similarity is Σ T_ij cos_ij, and each term is one pair's contribution.
"""

import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot

from pellucid.errors import InputError
from pellucid.rcmd.settings import Method, TransportSettings
from pellucid.rcmd.transport import exact_plan, sinkhorn_plan, unbalanced_plan

MAX_DENSE_PAIRS = 1_000_000
"""The other plans weigh every pair of tokens, and most give each a link."""


def cosines(x: Tensor, y: Tensor) -> Tensor:
    """[m, n], from token vectors [m, hidden] and [n, hidden]."""
    return normalize(x, dim=1) @ normalize(y, dim=1).T


def relaxed_plan(similarity: Tensor) -> Tensor:
    """RCMD: each token sends all its mass to its nearest one (the first, in a tie); both directions averaged."""
    m, n = similarity.shape
    return (one_hot(similarity.argmax(1), n) / m + one_hot(similarity.argmax(0), m).T / n) / 2


def mean_pooling_plan(x: Tensor, y: Tensor) -> Tensor:
    """The rank-1 plan under which the similarity is the cosine of the two mean vectors."""
    return torch.outer(x.norm(dim=1) / x.sum(0).norm(), y.norm(dim=1) / y.sum(0).norm())


def require_room(pairs: int, method: Method) -> None:
    if method != "rcmd" and pairs > MAX_DENSE_PAIRS:
        raise InputError(
            f"These texts have {pairs:,} pairs of tokens, and {method} takes up to {MAX_DENSE_PAIRS:,}. "
            "Use the method rcmd."
        )


def contributions(x: Tensor, y: Tensor, method: Method, transport: TransportSettings) -> Tensor:
    """T_ij cos_ij [m, n], which sums to the similarity."""
    require_room(len(x) * len(y), method)
    similarity = cosines(x, y)
    match method:
        case "rcmd":
            plan = relaxed_plan(similarity)
        case "mean_pooling":
            plan = mean_pooling_plan(x, y)
        case "exact":
            plan = exact_plan(1 - similarity)
        case "sinkhorn":
            plan = sinkhorn_plan(1 - similarity, transport.entropy)
        case "unbalanced":
            plan = unbalanced_plan(1 - similarity, transport.entropy, transport.marginal_penalty)
    return plan * similarity
