import math

import pytest
import torch

from pellucid.aoa.model import BidirectionalGRU, attention_over_attention, sum_attention


def test_attention_over_attention_by_hand_whatever_the_padding_holds():
    # exp(M) = [[1, 3], [1, 1]]. α's columns are (1/2, 1/2) and (3/4, 1/4); β is (3/8, 5/8).
    match = torch.full((1, 3, 3), 1000.0)
    match[0, :2, :2] = torch.tensor([[0, math.log(3)], [0, 0]])
    mask = torch.tensor([[True, True, False]])
    assert attention_over_attention(match, mask, mask)[0].tolist() == pytest.approx([21 / 32, 11 / 32, 0])


def test_attention_is_summed_over_a_words_mentions():
    assert sum_attention(torch.tensor([[0.5, 0.25, 0.25]]), torch.tensor([[0, 1, 0]])).tolist() == [[0.75, 0.25, 0]]


def test_the_padded_gru_equals_torchs_own_on_unpadded_rows():
    torch.manual_seed(0)
    ours, plain = BidirectionalGRU(3, 4), torch.nn.GRU(3, 4, batch_first=True, bidirectional=True)
    backward = {f"{name}_reverse": weights for name, weights in ours.right_to_left.state_dict().items()}
    plain.load_state_dict(ours.left_to_right.state_dict() | backward)
    inputs, lengths = torch.randn(3, 6, 3), [6, 1, 4]
    states = ours(inputs, torch.arange(6) < torch.tensor(lengths)[:, None])
    for row, length in enumerate(lengths):
        torch.testing.assert_close(states[row, :length], plain(inputs[row, :length])[0])
