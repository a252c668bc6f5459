import pytest
import torch
from torch.nn.utils.rnn import pad_sequence

from pellucid.rcmd import contrastive
from pellucid.rcmd.contrastive import contrastive_loss, dense_similarity, pooled_similarity, sparse_similarity
from pellucid.rcmd.costs import peak_megabytes, training_step
from pellucid.rcmd.model import contributions
from pellucid.rcmd.settings import TransportSettings


@pytest.fixture
def sentences():
    torch.manual_seed(0)
    return [[torch.randn(size, 6, requires_grad=True) for size in sizes] for sizes in [(2, 5, 1), (4, 1, 3, 6)]]


def padded(sentences):
    masks = [torch.ones(len(sentence), dtype=torch.bool) for sentence in sentences]
    return pad_sequence(sentences, batch_first=True, padding_value=7), pad_sequence(masks, batch_first=True)


def assert_equal_in_value_and_gradient(fast, plain, inputs):
    torch.testing.assert_close(fast, plain)
    weights = torch.randn(plain.shape)
    torch.testing.assert_close(*(torch.autograd.grad((scores * weights).sum(), inputs) for scores in (fast, plain)))


@pytest.mark.parametrize(("batched", "method"), [(dense_similarity, "rcmd"), (pooled_similarity, "mean_pooling")])
def test_the_padded_batch_equals_one_pair_at_a_time(sentences, batched, method):
    left, right = sentences
    plain = torch.stack([contributions(x, y, method, TransportSettings()).sum() for x in left for y in right])
    assert_equal_in_value_and_gradient(batched(*padded(left), *padded(right)), plain.view(3, 4), left + right)


@pytest.mark.parametrize("tile", [1, 250, 10_000])  # One sentence at a time, two and then one, and all
def test_the_sparse_form_equals_the_dense(sentences, monkeypatch, tile):
    monkeypatch.setattr(contrastive, "TILE", tile)
    left, right = sentences
    sparse, dense = (form(*padded(left), *padded(right)) for form in (sparse_similarity, dense_similarity))
    assert_equal_in_value_and_gradient(sparse, dense, left + right)


def test_the_sparse_form_never_holds_all_the_cosines():
    cosines = 64 * 128 * 32 * 32 * 4 / 1e6
    sparse, dense = (peak_megabytes(training_step(form, 64, 32, 8)) for form in (sparse_similarity, dense_similarity))
    assert sparse < cosines < dense


def test_peak_memory_counts_what_is_held_at_once():
    def work():
        for _ in range(3):
            held = [torch.empty(10**6, dtype=torch.uint8) for _ in range(2)]
            held.clear()

    assert peak_megabytes(work) == 2


def test_the_loss_sets_each_positive_against_all_positives_and_negatives():
    similarity = torch.rand(2, 4)
    weights = (similarity / 0.05).exp()
    expected = -(weights.diagonal() / weights.sum(1)).log().mean()
    torch.testing.assert_close(contrastive_loss(similarity, 0.05), expected)
