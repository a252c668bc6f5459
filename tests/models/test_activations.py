import pytest
import torch
from transformers import T5Config, T5EncoderModel
from transformers.activations import NewGELUActivation

from pellucid.models.activations import fuse_gelu
from pellucid.models.backbones import load_encoder


def test_the_fused_gelu_gives_the_same_states_and_saves_the_same_weights():
    torch.manual_seed(0)
    config = T5Config(vocab_size=9, d_model=8, d_kv=4, d_ff=16, num_layers=2, feed_forward_proj="gated-gelu")
    model, ids = T5EncoderModel(config).eval(), torch.tensor([[3, 1, 4, 1, 5]])

    def spelt_out():
        return sum(isinstance(module, NewGELUActivation) for module in model.modules())

    before, names = model(ids).last_hidden_state, list(model.state_dict())
    assert spelt_out() == 2
    fuse_gelu(model)
    assert spelt_out() == 0
    torch.testing.assert_close(model(ids).last_hidden_state, before)
    assert list(model.state_dict()) == names


def test_a_model_that_starts_training_on_a_gpu_fetches_no_layers_from_the_hub(tiny_encoder, monkeypatch):
    model = load_encoder(tiny_encoder).model
    monkeypatch.setattr(type(model), "device", torch.device("cuda", 0))
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device=None: (9, 0))
    monkeypatch.setattr("kernels.LayerRepository.load", lambda layer: pytest.fail(f"fetched {layer}"))
    assert model.train().training
