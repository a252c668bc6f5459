"""These tests run on the machine's GPU if it has one, and otherwise on a simulated one. They need no network."""

from dataclasses import asdict
from unittest.mock import Mock

import pytest
import torch
from tests.gpu.simulated import GPU, SimulatedGPU
from torch.utils._pytree import tree_leaves

from pellucid.models.backbones import load_encoder
from pellucid.models.devices import DEVICE, default_device
from pellucid.parsing import chart
from pellucid.parsing.settings import ChartSettings
from pellucid.parsing.train import train_parser
from pellucid.text.trees import Constituent, ParsedSentence
from pellucid.training.settings import TrainingSettings


def pytest_terminal_summary(terminalreporter, config):
    if config.args == ["tests/gpu"]:
        device = default_device()
        name = torch.cuda.get_device_name() if device.type == "cuda" else device.type
        terminalreporter.write_line(f"The GPU was {'simulated' if name == 'cpu' else name}.")


@pytest.fixture(autouse=True)
def gpu(monkeypatch):
    if (device := default_device()).type != "cpu":
        yield device
        return
    for name in (DEVICE, "CUDA_VISIBLE_DEVICES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.mps, "get_rng_state", lambda _: torch.get_rng_state())
    monkeypatch.setattr(torch.mps, "set_rng_state", lambda state, _: torch.set_rng_state(state))
    monkeypatch.setattr(torch.mps, "synchronize", lambda: None)
    monkeypatch.setattr(torch, "Event", Mock())
    with SimulatedGPU():
        yield GPU


@pytest.fixture
def tiny_parser(gpu, tiny_encoder, tmp_path, monkeypatch):
    """It takes the place of the bundled parser, whose encoder would have to be downloaded."""
    phrases = [Constituent("S", 0, 4), Constituent("NP", 0, 2), Constituent("VP", 2, 4)]
    trees = [
        ParsedSentence(["The", noun, "is", "good"], ["DT", "NN", "VB", "JJ"], phrases) for noun in ("film", "book")
    ]
    training = TrainingSettings(epochs=20, batch_size=2, learning_rate=0.02, evaluations=1)
    settings = ChartSettings(layers=[1, 2], hidden_size=16, dropout=0)
    parser, _ = train_parser(
        load_encoder(tiny_encoder), trees, trees, settings=settings, training=training, credit="", seed=0
    )
    parser.save(tmp_path / "parser")
    monkeypatch.setattr(chart, "BUNDLED", tmp_path / "parser")
    return parser


@pytest.fixture
def as_on_the_cpu(monkeypatch):
    """Checks that a model which is loaded again on the CPU gives the results that it gave on the GPU."""

    def as_on_the_cpu(model, folder, use):
        model.save(folder)
        results = [use(type(model).load(folder))]
        with monkeypatch.context() as patch:
            patch.setenv(DEVICE, "cpu")
            results.append(use(type(model).load(folder)))
        # Sorted, since rounding may change the order of two spans that score nearly the same.
        leaves = [tree_leaves([asdict(result) for result in found]) for found in results]
        numbers = [sorted(leaf for leaf in found if isinstance(leaf, float)) for found in leaves]
        assert numbers[0] == pytest.approx(numbers[1], abs=5e-3)
        assert sorted(leaf for leaf in leaves[0] if isinstance(leaf, str)) == sorted(
            leaf for leaf in leaves[1] if isinstance(leaf, str)
        )

    return as_on_the_cpu
