from itertools import permutations

import pytest
import torch
from torch.nn.functional import cosine_similarity
from torch.nn.utils.rnn import pad_sequence

from pellucid.rcmd.baselines import word_overlap
from pellucid.rcmd.model import batch_similarity, contrastive_loss, contributions, cosines


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_rcmd_by_hand():
    x, y = torch.tensor([[1.0, 0], [0, 2]]), torch.tensor([[3.0, 4]])
    # Both of x's tokens go to y's one, at 0.6 and 0.8; that one goes to x's second.
    torch.testing.assert_close(contributions(x, y, "rcmd"), torch.tensor([[0.6 / 4], [0.8 / 4 + 0.8 / 2]]))


def test_ties_do_not_count_twice():
    x = torch.ones(3, 4)
    assert contributions(x, x, "rcmd").sum() == pytest.approx(1)


def test_the_exact_plan_is_the_best_assignment_and_the_relaxed_one_bounds_it():
    for _ in range(10):
        x, y = torch.randn(4, 6), torch.randn(4, 6)
        best = max(cosines(x, y)[range(4), order].mean() for order in permutations(range(4)))
        assert contributions(x, y, "exact").sum() == pytest.approx(best.item(), abs=1e-6)
        assert contributions(x, y[:3], "rcmd").sum() >= contributions(x, y[:3], "exact").sum() - 1e-6


def test_mean_pooling_contributions_sum_to_the_cosine_of_the_means():
    x, y = torch.randn(3, 6), torch.randn(5, 6)
    torch.testing.assert_close(
        contributions(x, y, "mean_pooling").sum(), cosine_similarity(x.mean(0), y.mean(0), dim=0)
    )


def test_the_padded_batch_equals_one_pair_at_a_time_in_value_and_gradient():
    left, right = ([torch.randn(size, 6, requires_grad=True) for size in sizes] for sizes in [(2, 5), (4, 1, 3)])

    def padded(sentences):
        masks = [torch.ones(len(sentence), dtype=torch.bool) for sentence in sentences]
        return pad_sequence(sentences, batch_first=True, padding_value=7), pad_sequence(masks, batch_first=True)

    fast = batch_similarity(*padded(left), *padded(right))
    plain = torch.stack([torch.stack([contributions(x, y, "rcmd").sum() for y in right]) for x in left])
    torch.testing.assert_close(fast, plain)
    torch.testing.assert_close(*(torch.autograd.grad(scores.square().sum(), left + right) for scores in (fast, plain)))


def test_the_loss_sets_each_positive_against_all_positives_and_negatives():
    similarity = torch.rand(2, 4)
    weights = (similarity / 0.05).exp()
    expected = -(weights.diagonal() / weights.sum(1)).log().mean()
    torch.testing.assert_close(contrastive_loss(similarity, 0.05), expected)


def test_word_overlap():
    assert (word_overlap("The cat sat.", "the dog sat"), word_overlap("...", "!")) == (0.5, 0)
