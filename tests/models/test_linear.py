import copy

import pytest
import torch

from pellucid.models.linear import OneDNNLinear, prefers_onednn, use_onednn

pytestmark = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs a torch with oneDNN")


@pytest.mark.parametrize("shape", [(5,), (2, 5), (9, 5), (3, 7, 5), (5, 7, 5), (0, 5)])
@pytest.mark.parametrize("frozen", [False, True])
def test_onednn_equals_torchs_own_in_value_and_gradient(shape, frozen):
    torch.manual_seed(0)
    plain = torch.nn.Sequential(torch.nn.Linear(5, 4), torch.nn.ReLU(inplace=True), torch.nn.Linear(4, 3, bias=False))
    ours = copy.deepcopy(plain.requires_grad_(not frozen))
    use_onednn(ours)
    assert isinstance(ours[0], OneDNNLinear)
    inputs, results = torch.randn(shape[::-1]).permute(*reversed(range(len(shape)))).requires_grad_(), []
    for model in (plain, ours):
        outputs = model(inputs)
        results.append(
            [outputs, *torch.autograd.grad(outputs.sum(), [inputs, *([] if frozen else model.parameters())])]
        )
    torch.testing.assert_close(*results)


def test_mixed_precision_still_applies():
    with torch.autocast("cpu", torch.bfloat16):
        assert OneDNNLinear(5, 4)(torch.ones(9, 5)).dtype == torch.bfloat16


@pytest.mark.parametrize(
    ("name", "avx512", "expected"), [("AMD EPYC", True, True), ("AMD EPYC", False, False), ("Intel Xeon", True, False)]
)
def test_it_is_chosen_only_where_mkl_is_slow(monkeypatch, name, avx512, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"cpu_name": name, "avx512_f": avx512})
    assert prefers_onednn() == expected
