"""What cannot give true evidence is refused as it loads, with its cause."""

import shutil

import pytest
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer, BertTokenizer

from pellucid import FocusGenerator, PostHocClassifier, RCMDScorer, fit_classifier
from pellucid.errors import InputError


@pytest.fixture(params=[PostHocClassifier, RCMDScorer, FocusGenerator])
def loader_and_folder(request, tiny_classifier, tiny_encoder, tiny_t5, tmp_path):
    source = {PostHocClassifier: tiny_classifier, RCMDScorer: tiny_encoder, FocusGenerator: tiny_t5}[request.param]
    return request.param.load, shutil.copytree(source, tmp_path / "model")


def test_a_checkpoint_without_its_tokenizer(loader_and_folder):
    load, folder = loader_and_folder
    for file in folder.glob("token*"):
        file.unlink()
    with pytest.raises(InputError, match="no tokenizer files"):
        load(folder)
    BertTokenizer().save_pretrained(folder)  # What transformers makes up in their place
    with pytest.raises(InputError, match="no tokenizer files"):
        load(folder)


def test_another_models_tokenizer(loader_and_folder):
    load, folder = loader_and_folder
    AutoTokenizer.from_pretrained("distilbert/distilgpt2").save_pretrained(folder)
    with pytest.raises(InputError, match="another model's: it has 50,256 tokens"):
        load(folder)


def test_a_checkpoint_that_lacks_weights(loader_and_folder):
    load, folder = loader_and_folder
    weights = load_file(folder / "model.safetensors")
    kept = {name: tensor for name, tensor in weights.items() if ".1." not in name}
    save_file(kept, folder / "model.safetensors", {"format": "pt"})
    with pytest.raises(InputError, match="it has no weights for"):
        load(folder)


def test_an_adapter_is_told_how_to_merge(loader_and_folder):
    load, folder = loader_and_folder
    (folder / "config.json").rename(folder / "adapter_config.json")
    with pytest.raises(InputError, match="merge_and_unload"):
        load(folder)


def test_compare_refuses_a_cross_encoder_and_warns_of_any_other_head(tiny_encoder, tiny_classifier, tmp_path, caplog):
    folder = shutil.copytree(tiny_encoder, tmp_path / "reranker")
    reranker = AutoModelForSequenceClassification.from_config(AutoConfig.from_pretrained(folder, num_labels=1))
    reranker.save_pretrained(folder)
    with pytest.raises(InputError, match=r"cross-encoder.*text_pair"):
        RCMDScorer.load(folder)
    with pytest.raises(InputError, match="cross-encoder"):
        RCMDScorer.from_model(reranker, AutoTokenizer.from_pretrained(folder))
    RCMDScorer.load(tiny_classifier)
    assert "only the encoder under its head" in caplog.text


@pytest.mark.parametrize("architecture", ["gpt2", "llama"])
def test_a_classifier_is_not_trained_on_a_causal_backbone(tiny_encoder, tmp_path, architecture):
    folder = shutil.copytree(tiny_encoder, tmp_path / "causal")
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    vocabulary = AutoConfig.from_pretrained(folder).vocab_size
    AutoModel.from_config(AutoConfig.for_model(architecture, vocab_size=vocabulary, **sizes)).save_pretrained(folder)
    with pytest.raises(InputError, match="from left to right"):
        fit_classifier([f"film {n}" for n in range(40)], ["good", "bad"] * 20, backbone=str(folder))
