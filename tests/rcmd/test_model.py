from itertools import permutations
from typing import get_args

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import cosine_similarity

from pellucid.rcmd.model import contributions, cosines
from pellucid.rcmd.settings import Method, TransportSettings
from pellucid.rcmd.transport import exact_plan, sinkhorn_plan, unbalanced_plan

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)


@st.composite
def sentences(draw):
    """Two sentences from one small vocabulary, so that tokens repeat and best matches tie."""
    vocabulary = torch.randn(8, 6, generator=torch.Generator().manual_seed(draw(st.integers(0, 1000))))
    return [vocabulary[draw(st.lists(st.integers(0, 7), min_size=1, max_size=7))] for _ in range(2)]


def score(x, y, method):
    return contributions(x, y, method, TransportSettings()).sum().item()


def test_rcmd_by_hand():
    x, y = torch.tensor([[1.0, 0], [0, 2]]), torch.tensor([[3.0, 4]])
    # Both of x's tokens go to y's one, at 0.6 and 0.8; that one goes to x's second.
    parts = contributions(x, y, "rcmd", TransportSettings())
    torch.testing.assert_close(parts, torch.tensor([[0.6 / 4], [0.8 / 4 + 0.8 / 2]]))


@seeded
@given(sentences())
def test_contributions_sum_to_each_methods_own_definition(pair):
    x, y = pair
    best = (cosines(x, y).amax(0).mean() + cosines(x, y).amax(1).mean()) / 2
    assert score(x, y, "rcmd") == pytest.approx(best.item(), abs=1e-5)
    pooled = cosine_similarity(x.mean(0), y.mean(0), dim=0)
    assert score(x, y, "mean_pooling") == pytest.approx(pooled.item(), abs=1e-5)


@seeded
@given(sentences())
def test_the_relaxed_distance_never_exceeds_the_exact_one_nor_that_the_smoothed_one(pair):
    relaxed, exact, smoothed = (1 - score(*pair, method) for method in ("rcmd", "exact", "sinkhorn"))
    assert relaxed <= exact + 1e-6
    assert exact <= smoothed + 2e-3  # Sinkhorn's iterations stop just short of the marginals


@pytest.mark.parametrize("method", get_args(Method))
@seeded
@given(sentences())
def test_the_score_is_symmetric(method, pair):
    assert score(*pair, method) == pytest.approx(score(*pair[::-1], method), abs=1e-5)


@pytest.mark.parametrize("method", ["rcmd", "exact", "mean_pooling"])
@seeded
@given(sentences())
def test_equal_texts_score_one(method, pair):
    assert score(pair[0], pair[0], method) == pytest.approx(1, abs=1e-5)


def test_the_exact_plan_is_the_best_assignment():
    torch.manual_seed(0)
    for x, y in torch.randn(10, 2, 4, 6):
        best = max(cosines(x, y)[range(4), order].mean() for order in permutations(range(4)))
        assert score(x, y, "exact") == pytest.approx(best.item(), abs=1e-6)


def test_sinkhorn_keeps_the_marginals_and_tends_to_the_exact_plan():
    cost = torch.rand(3, 5, generator=torch.Generator().manual_seed(0))
    smooth, sharp = sinkhorn_plan(cost, 0.3), sinkhorn_plan(cost, 0.005)
    torch.testing.assert_close([smooth.sum(1), smooth.sum(0)], [torch.full([3], 1 / 3), torch.full([5], 1 / 5)])
    assert (sharp - exact_plan(cost)).abs().sum() < 0.05 < (smooth - exact_plan(cost)).abs().sum()


def test_the_unbalanced_plan_moves_little_of_a_token_with_no_partner():
    cost = torch.tensor([[0.0, 1, 1], [1, 0, 1]])
    moved = unbalanced_plan(cost, 0.1, 0.2).sum(0)
    assert moved[2] < moved[0] / 10
    torch.testing.assert_close(unbalanced_plan(cost, 0.3, 100), sinkhorn_plan(cost, 0.3), atol=0.01, rtol=0)
