from contextlib import nullcontext

import pytest
import torch

from pellucid.aoa.recurrent import BidirectionalGRU
from pellucid.models.devices import default_device, precision_for
from pellucid.rcmd.contrastive import dense_similarity, sparse_similarity
from pellucid.rcmd.costs import best_milliseconds, peak_megabytes, training_step
from pellucid.resuming import resumable
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings


def train(*, mixed=False):
    torch.manual_seed(0)
    device = default_device()
    model = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(8, 1)).to(device)

    def loss(batch):
        return (model(torch.ones(len(batch), 8, device=device)) - 3).square().mean()

    settings = TrainingSettings(epochs=4, batch_size=2, learning_rate=0.1, evaluations=2, mixed_precision=mixed)
    fit(model, [1] * 8, length=abs, loss=loss, dev=DevMetric("sum", model[1].weight.sum), settings=settings, seed=0)
    return model[1].weight[0].tolist()


def test_tensors_of_two_devices_are_refused(gpu):
    """Without this, the other tests would prove nothing on the simulated GPU."""
    with pytest.raises(RuntimeError, match="device"):
        torch.ones(2, device=gpu) + torch.ones(2)
    with pytest.raises(TypeError):
        torch.ones(2).to(gpu)[1:].numpy()


def test_a_resumed_run_draws_the_same_dropout(stop_after, tmp_path):
    with pytest.raises(KeyboardInterrupt), stop_after(5), resumable(tmp_path, lambda: "run"):
        train()
    with resumable(tmp_path, lambda: "run"):
        resumed = train()
    assert resumed == pytest.approx(train(), abs=1e-5)


def test_mixed_precision_learns_too():
    assert sum(train(mixed=True)) > 1.5


@pytest.mark.parametrize("mixed", [False, True])
def test_the_gru_has_the_cpus_gradient_even_where_that_is_tiny(gpu, mixed):
    torch.manual_seed(0)
    gru, inputs, mask = BidirectionalGRU(8, 8), torch.randn(2, 9, 8), torch.arange(9) < torch.tensor([[9], [5]])

    def gradient(device, precision):
        gru.to(device).zero_grad()
        with precision():
            states = gru(inputs.to(device), mask.to(device))
        (1e-9 * states[mask.to(device)].sum()).backward()  # float16 would round this to zero
        return 1e9 * gru.right_to_left.weight_hh_l0.grad.cpu()

    expected = gradient("cpu", nullcontext)
    torch.testing.assert_close(gradient(gpu, precision_for(gru.to(gpu), mixed=mixed)), expected, atol=0.02, rtol=0.02)


def test_the_sparse_similarity_has_the_dense_gradient_and_its_cost_is_measured():
    sparse, dense = (training_step(similarity, 8, 16, 32) for similarity in (sparse_similarity, dense_similarity))
    for ours, expected in zip(sparse(), dense(), strict=True):
        assert (ours - expected).abs().max().item() < 1e-3
    assert peak_megabytes(dense) > 0
    assert best_milliseconds(dense, repeats=1) > 0
