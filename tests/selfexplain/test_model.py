import numpy as np
import pytest
import torch

from pellucid.models.batching import pooling_weights
from pellucid.selfexplain.encoding import Tokens
from pellucid.selfexplain.model import Encoded, SelfExplainLayers, pool
from pellucid.selfexplain.settings import SelfExplainSettings


@pytest.fixture
def layers():
    torch.manual_seed(0)
    return SelfExplainLayers(4, 3, SelfExplainSettings(neighbours=2, alpha=0.5, beta=0.25)).eval()


@pytest.fixture
def encoded():
    torch.manual_seed(1)
    mask = torch.tensor([[True, True], [True, False]])
    return Encoded(torch.randn(2, 4, requires_grad=True), torch.randn(2, 2, 4), mask)


@pytest.mark.parametrize(("positions", "expected"), [([0, 0], [0.0, 4.0]), ([3, 1], [3.0, 5.0])])
def test_phrases_are_means_and_the_sentence_vector_is_its_tokens(positions, expected):
    tokens = torch.arange(8.0).view(2, 4, 1)
    mask = torch.tensor([[True] * 4, [True, True, False, False]])
    pooled = pool(Tokens(tokens, mask, torch.tensor(positions)), pooling_weights([[[1, 2], [3]], [[0]]], 4, "cpu"))
    assert pooled.sentence.flatten().tolist() == expected
    assert pooled.phrases[pooled.phrase_mask].flatten().tolist() == [1.5, 3.0, 4.0]


def test_relevance_is_the_papers_equation(layers, encoded):
    sentence, phrase = encoded.sentence[0].relu(), encoded.phrases[0, 1].relu()
    label_distribution = layers.label_output(sentence).softmax(0)
    label = label_distribution.argmax()
    expected = label_distribution[label] - layers.local_output(phrase - sentence).softmax(0)[label]
    torch.testing.assert_close(layers.relevance(encoded)[0, 1], expected)


def test_the_local_layer_ignores_padded_phrases(layers, encoded):
    torch.testing.assert_close(layers.local_distribution(encoded)[1], layers.phrase_distributions(encoded)[1, 0])


def test_the_global_layer_is_the_papers_equation():
    """The logits are W_u relu(Σ_k w_k p(q_k|x) q_k) + b_u, where p is the softmax of the cosines."""
    batch, neighbours, hidden, labels = 2, 3, 16, 4
    generator = np.random.default_rng(0)
    sentences, concepts = generator.normal(size=(batch, hidden)), generator.normal(size=(batch, neighbours, hidden))
    weight, bias = generator.normal(size=(labels, hidden)), generator.normal(size=labels)
    rank_weights = np.array([2.0, 0.5, -1.0])

    expected = []
    for sentence, retrieved in zip(sentences, concepts, strict=True):
        cosines = [sentence @ concept / (np.linalg.norm(sentence) * np.linalg.norm(concept)) for concept in retrieved]
        probabilities = np.exp(cosines) / np.exp(cosines).sum()
        mixture = np.zeros(hidden)
        for k in range(neighbours):
            mixture += rank_weights[k] * probabilities[k] * retrieved[k]
        assert mixture.min() < 0 < mixture.max()  # The ReLU must have something to cut and something to keep
        expected.append(weight @ np.maximum(mixture, 0) + bias)

    layers = SelfExplainLayers(hidden, labels, SelfExplainSettings(neighbours=neighbours)).double().eval()
    with torch.no_grad():
        layers.global_output.weight.copy_(torch.from_numpy(weight))
        layers.global_output.bias.copy_(torch.from_numpy(bias))
        layers.rank_weights.copy_(torch.from_numpy(rank_weights))
        logits = layers.global_logits(torch.from_numpy(sentences), torch.from_numpy(concepts))
    np.testing.assert_allclose(logits.numpy(), expected)


def test_the_global_layer_uses_its_own_concepts_and_reaches_the_encoder(layers, encoded):
    concepts = torch.randn(2, 2, 4)
    logits = layers.global_logits(encoded.sentence, concepts)
    changed = layers.global_logits(encoded.sentence, torch.stack([concepts[0], -concepts[1]]))
    assert torch.equal(logits[0], changed[0])
    assert not torch.allclose(logits[1], changed[1])
    logits[:, 0].sum().backward()
    assert encoded.sentence.grad.abs().sum() > 0


def test_the_loss_weighs_three_cross_entropies(layers, encoded):
    concepts, labels = torch.randn(2, 2, 4), torch.tensor([2, 0])
    distributions = [
        layers.label_logits(encoded.sentence).softmax(1),
        layers.global_logits(encoded.sentence, concepts).softmax(1),
        layers.local_distribution(encoded),
    ]
    label, global_, local = (-rows[[0, 1], labels].log().mean() for rows in distributions)
    torch.testing.assert_close(layers.loss(encoded, concepts, labels), label + 0.5 * global_ + 0.25 * local)
