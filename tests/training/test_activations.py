import torch
from transformers import T5Config, T5EncoderModel
from transformers.activations import NewGELUActivation

from pellucid.training.activations import fuse_gelu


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
