import pytest
import torch

import pellucid
from pellucid.focus.examples import FocusExample
from pellucid.focus.model import FocusVectors
from pellucid.models.backbones import load_encoder_decoder
from pellucid.text.sentences import split_sentences


@pytest.fixture
def generator(tiny_generator):
    return pellucid.FocusGenerator(load_encoder_decoder(tiny_generator), pellucid.FocusSettings(max_target_tokens=8))


@pytest.fixture
def disturbed(generator):
    """With random vectors."""
    torch.manual_seed(0)
    generator.vectors = FocusVectors.for_model(generator.backbone.model)
    for parameter in generator.vectors.parameters():
        parameter.data += torch.randn_like(parameter) / 2
    return generator


@pytest.fixture
def source():
    """Its sentences are the tokens 0 to 5, 5 to 12 and 12 to 15."""
    return "The film is long. The book is funny and warm. A game."


@pytest.fixture
def pair(source):
    """One source and two targets, which only the highlight tells apart."""
    sentences = split_sentences(source)
    return [
        FocusExample(source, "long film", sentences, sentences[:1]),
        FocusExample(source, "funny book and game", sentences, sentences[1:2]),
    ]


@pytest.fixture
def short():
    return FocusExample("A play. Good.", "good", split_sentences("A play. Good."), split_sentences("A play."))
