"""The plans [m, n] that RCMD relaxes, and their kin, by POT. It is slow to import, and training has no use for it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Array = NDArray[np.float64]
Solver = Callable[[Array, Array, Array], Array]

ITERATIONS = {"numItermax": 1000, "stopThr": 1e-5}


def exact_plan(cost: Tensor) -> Tensor:
    """The cheapest plan with both marginals fixed, by the network simplex."""
    from ot import emd

    return _solve(emd, cost)


def sinkhorn_plan(cost: Tensor, entropy: float) -> Tensor:
    """Both marginals fixed, and the plan smoothed by its entropy (Cuturi 2013)."""
    from ot import sinkhorn

    return _solve_both_ways(partial(sinkhorn, reg=entropy, warn=False, **ITERATIONS), cost)


def unbalanced_plan(cost: Tensor, entropy: float, marginal_penalty: float) -> Tensor:
    """The marginals are only penalised, so a token with no good partner moves little mass (Chizat et al. 2018)."""
    from ot.unbalanced import sinkhorn_unbalanced

    return _solve_both_ways(partial(sinkhorn_unbalanced, reg=entropy, reg_m=marginal_penalty, **ITERATIONS), cost)


def _solve(solver: Solver, cost: Tensor) -> Tensor:
    m, n = cost.shape
    plan = solver(np.full(m, 1 / m), np.full(n, 1 / n), cost.detach().double().cpu().numpy())
    return torch.from_numpy(plan).to(cost)


def _solve_both_ways(solver: Solver, cost: Tensor) -> Tensor:
    """The iterations stop short of the solution, and nearer to one marginal. The average favours neither text."""
    return (_solve(solver, cost) + _solve(solver, cost.T).T) / 2
