import pytest
import torch
from torch.nn import functional

from pellucid.training.dropout import FastDropout


def test_it_drops_its_share_of_independent_values_and_keeps_the_mean():
    with FastDropout():
        torch.manual_seed(0)
        dropped = torch.nn.Dropout(0.1)(torch.ones(100_001, 4))
        assert torch.equal(torch.nn.Dropout(0.1).eval()(dropped), dropped)
    torch.manual_seed(0)
    assert not torch.equal(torch.nn.Dropout(0.1)(torch.ones(100_001, 4)), dropped)
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([0.1] * 4, abs=0.004)
    assert dropped.mean().item() == pytest.approx(1, abs=0.002)
    torch.testing.assert_close(dropped.T.corrcoef(), torch.eye(4), atol=0.02, rtol=0)


@pytest.mark.parametrize(
    "options",
    [{}, {"is_causal": True}, {"attn_mask": torch.arange(5)[None] < 3}, {"attn_mask": torch.eye(5), "scale": 1.0}],
)
def test_with_next_to_no_dropout_attention_is_torchs_own_in_value_and_gradient(options):
    torch.manual_seed(0)
    inputs = torch.randn(3, 2, 2, 5, 4, requires_grad=True)
    expected = functional.scaled_dot_product_attention(*inputs, **options)
    with FastDropout():
        ours = functional.scaled_dot_product_attention(*inputs, dropout_p=1e-9, **options)
        assert not torch.allclose(functional.scaled_dot_product_attention(*inputs, dropout_p=0.5, **options), ours)
    torch.testing.assert_close(
        *([result, torch.autograd.grad(result.square().sum(), inputs)] for result in (ours, expected))
    )
