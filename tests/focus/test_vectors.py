import pytest
import torch

import pellucid
from pellucid.errors import InputError
from pellucid.focus import vector_files
from pellucid.focus.bias_units import state_sizes
from pellucid.focus.evaluate import surprisals
from pellucid.focus.measures import perplexity
from pellucid.focus.steering import Vectors
from pellucid.focus.tokens import tokenise
from pellucid.focus.train import fine_tune, train_vectors
from pellucid.training.settings import TrainingSettings


def test_vectors_learn_to_follow_highlights_on_a_frozen_model(generator, pair, tmp_path):
    before = perplexity(surprisals(generator, pair))
    training = TrainingSettings(epochs=60, batch_size=2, learning_rate=0.01, evaluations=1)
    fine_tune(generator, pair, pair, training=training, seed=0)
    assert perplexity(surprisals(generator, pair)) < before / 10

    frozen = {name: weights.clone() for name, weights in generator.backbone.model.state_dict().items()}
    train_vectors(generator, pair, pair, training=training.model_copy(update={"learning_rate": 0.1}), seed=0)
    assert all(torch.equal(frozen[name], weights) for name, weights in generator.backbone.model.state_dict().items())

    generator.attention_offset = 2.5
    generator.save(tmp_path / "model")
    loaded = pellucid.FocusGenerator.load(tmp_path / "model")
    ours, theirs = (surprisals(model, pair, Vectors(model.vectors)) for model in (generator, loaded))
    assert (ours.tolist(), loaded.attention_offset) == (theirs.tolist(), 2.5)
    for example in pair:
        assert loaded.steer(example.source, example.highlights).output == example.target


def test_a_file_of_vectors_is_small_and_fits_only_its_own_model(disturbed, tiny_generator, tmp_path):
    disturbed.save_vectors(path := tmp_path / "vectors.safetensors")
    assert path.stat().st_size < 4 * (3 * 2 * 2 * 32) + 1000
    other = pellucid.FocusGenerator.load(tiny_generator)
    other.load_vectors(path)
    assert torch.equal(other.vectors.bias, disturbed.vectors.bias)
    list(other.backbone.model.parameters())[-1].data += 1e-3
    with pytest.raises(InputError, match=f"other weights.*{tiny_generator}.*fine-tuned copy"):
        other.load_vectors(path)


@pytest.mark.parametrize("tiny_generator", ["t5"], indirect=True)
def test_other_files_are_neither_read_nor_replaced(disturbed, tiny_generator, tmp_path, monkeypatch):
    (notes := tmp_path / "notes.txt").write_text("Mine")
    for call, path in [
        (disturbed.save_vectors, notes),
        (disturbed.load_vectors, tiny_generator / "model.safetensors"),
        (disturbed.load_vectors, tmp_path / "missing"),
    ]:
        with pytest.raises(InputError, match="not a file of focus vectors"):
            call(path)
    assert notes.read_text() == "Mine"
    with monkeypatch.context() as future:
        future.setattr(vector_files, "FORMAT_VERSION", 2)
        disturbed.save_vectors(tmp_path / "newer")
    with pytest.raises(InputError, match="Upgrade Pellucid"):
        disturbed.load_vectors(tmp_path / "newer")


def test_a_bias_moves_in_proportion_to_its_state_and_ends_as_a_plain_number(generator, pair):
    model, sources = generator.backbone.model, tokenise(generator.backbone, pair[:1], generator.settings)
    ids = torch.tensor([sources[0].source], device=model.device)
    states = model.get_encoder()(input_ids=ids, output_hidden_states=True).hidden_states
    sizes = state_sizes(generator.backbone, sources)
    torch.testing.assert_close(sizes, torch.stack(states).square().mean(2).sqrt())

    # Adam's first step is the learning rate, whatever the gradient.
    training = TrainingSettings(epochs=1, batch_size=2, learning_rate=0.01, warmup=0, weight_decay=0, evaluations=1)
    train_vectors(generator, pair, pair, training=training, seed=0)
    assert (generator.vectors.bias.abs() / sizes).median().item() == pytest.approx(0.01, rel=0.01)
    assert set(generator.vectors.state_dict()) == {"scale", "bias"}
