import numpy as np
import pytest
import torch

from pellucid import fit_classifier
from pellucid.corpora.examples import LabelledText
from pellucid.models.backbones import SMALL_ENCODER, load_encoder
from pellucid.selfexplain.concepts import Concept, distinctive_concepts
from pellucid.selfexplain.probe import choose_boost, fit_probe, label_name_vectors, suspect_labels, text_vectors
from pellucid.selfexplain.recipe import _scores, _warn_of_unpredicted


def clouds(sizes, seed, apart=2.0):
    """Unit vectors in many dimensions, around a centre for each label."""
    labels = [str(label) for label, size in enumerate(sizes) for _ in range(size)]
    vectors = np.random.default_rng(seed).normal(size=(len(labels), 200)) + apart * np.eye(200)[list(map(int, labels))]
    rows = [LabelledText(f"text {number}", label) for number, label in enumerate(labels)]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), rows


def test_a_rare_label_is_found_where_weights_alone_miss_it():
    (vectors, rows), (new, _) = clouds([150, 12], seed=0), clouds([200, 200], seed=1)
    labels = [row.label for row in rows]
    weighted, boosted = (fit_probe(vectors, labels, boost=n).predict(new) for n in (0, choose_boost(vectors, rows)))
    assert (weighted[200:] == "1").mean() < 0.3
    assert (boosted[200:] == "1").mean() > 0.5
    assert (boosted[:200] == "0").mean() > 0.7


def test_a_wrong_label_comes_first_even_if_its_row_is_repeated():
    vectors, rows = clouds([20, 20, 20, 1], seed=0, apart=12)
    rows[5] = LabelledText(rows[5].text, "2")
    suspects = suspect_labels(np.vstack([vectors, *[vectors[5]] * 4]), [*rows, *[rows[5]] * 4])
    assert {(suspect.index, suspect.suggested) for suspect in suspects} == {(n, "0") for n in (5, 61, 62, 63, 64)}


def test_label_names_are_examples_only_if_they_describe_their_texts():
    encoder = load_encoder(SMALL_ENCODER)
    texts = [
        "I lost my card.",
        "My card is gone.",
        "Send the money back.",
        "I want a refund.",
        "It rains.",
        "So sunny!",
    ]

    def names_of(labels):
        probe = fit_probe(text_vectors(encoder, texts, 96), np.repeat(labels, 2))
        return list(label_name_vectors(encoder, probe, 96))

    assert names_of(["lost_card", "refund", "weather"]) == ["lost_card", "refund", "weather"]
    assert names_of(["LABEL_0", "LABEL_1", "LABEL_2"]) == []


@pytest.mark.parametrize("count", [2, 3])
def test_a_frozen_classifier_is_the_logistic_regression_even_on_a_long_text(tiny_encoder, count):
    words = ["good", "bad", "long"][:count]
    texts = [f"The {thing} is {word}." for thing in ("film", "book", "game", "play", "plot") for word in words]
    trained = fit_classifier(texts, words * 5, backbone=str(tiny_encoder), frozen=True)
    model, names = trained.model, words * trained.settings["label_names_as_texts"]
    asked = ["A good story.", "The music is bad. " * 30 + "It is good. " * 9]
    probe = fit_probe(text_vectors(model.backbone, texts + names, 96), words * 5 + names)
    expected = torch.tensor(probe.predict_proba(text_vectors(model.backbone, asked, 96)))
    assert torch.allclose(model.logits(asked).softmax(1).double(), expected.double(), atol=1e-4)


def test_accuracy_hides_a_label_that_is_never_predicted_but_the_warning_and_macro_f1_do_not(caplog):
    (overall, *_), (balanced,) = _scores({"selfexplain": ["usual"] * 10}, ["usual"] * 9 + ["rare"])
    assert (overall.value, balanced.value) == pytest.approx((90, 100 * 18 / 19 / 2))
    _warn_of_unpredicted(["usual"] * 90 + ["rare"] * 9 + ["single"], ["usual"] * 10)
    assert "than they have: 'rare' (9), 'single' (1)." in caplog.text


def test_filler_is_not_distinctive():
    sentences = [(f"is my {thing} going to be late {n}", thing) for thing in ("card", "refund") for n in range(5)]
    concepts = [
        Concept(text, thing, source, source.index(text))
        for source, thing in sentences
        for text in ("going to be", f"my {thing}", source[-6:])
    ]
    assert {concepts[index].text for index in distinctive_concepts(concepts)} == {"my card", "my refund"}
