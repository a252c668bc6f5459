import math

import pytest
import torch

from pellucid.aoa.model import attention_over_attention
from pellucid.aoa.recurrent import BidirectionalGRU


@pytest.mark.parametrize(
    ("query_weights", "expected"),
    [
        ("attention", [[3 / 16, 3 / 16], [15 / 32, 5 / 32], [0, 0]]),
        ("average", [[1 / 4, 1 / 4], [3 / 8, 1 / 8], [0, 0]]),
    ],
)
def test_attention_over_attention_by_hand_whatever_the_padding_holds(query_weights, expected):
    # exp(Mᵀ) = [[1, 1], [3, 1]]. α is (1/2, 1/2) for one query word and (3/4, 1/4) for the other; β is (3/8, 5/8).
    match = torch.tensor([[[0, 0], [math.log(3), 0], [1000, 500]]])
    votes = attention_over_attention(match, torch.tensor([[True, True, False]]), query_weights)
    torch.testing.assert_close(votes[0], torch.tensor(expected))


def test_the_padded_gru_equals_torchs_own_on_unpadded_rows_in_value_and_gradient():
    torch.manual_seed(0)
    ours, plain = BidirectionalGRU(3, 4), torch.nn.GRU(3, 4, batch_first=True, bidirectional=True)
    for parameter, theirs in zip(ours.parameters(), plain.parameters(), strict=True):
        parameter.data.copy_(theirs)
    inputs, lengths, wanted = torch.randn(3, 6, 3, requires_grad=True), [6, 1, 4], torch.randn(11, 8)
    mask = torch.arange(6) < torch.tensor(lengths)[:, None]
    alone = torch.cat([plain(inputs[row, :length])[0] for row, length in enumerate(lengths)])
    results = [
        [states, *torch.autograd.grad(states, [inputs, *model.parameters()], wanted)]
        for model, states in [(ours, ours(inputs, mask)[mask]), (plain, alone)]
    ]
    torch.testing.assert_close(*results)


def test_mixed_precision_gives_nearly_the_same_gradient():
    torch.manual_seed(0)
    gru, inputs, gradients = BidirectionalGRU(8, 8), torch.randn(2, 30, 8), []
    for mixed in (False, True):
        with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
            states = gru(inputs, torch.ones(2, 30, dtype=torch.bool))
        gradients.append(
            torch.cat([gradient.flatten() for gradient in torch.autograd.grad(states.sum(), gru.parameters())])
        )
    assert 0 < (gradients[1] - gradients[0]).norm() < 0.02 * gradients[0].norm()
