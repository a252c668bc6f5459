import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from pellucid import PostHocClassifier
from pellucid.errors import InputError
from pellucid.selfexplain.deletion.measuring import without


@pytest.fixture(scope="module")
def classifier(tiny_classifier, chart_parser):
    loaded = PostHocClassifier.load(tiny_classifier)
    loaded.parser = chart_parser
    return loaded


def test_the_probabilities_before_and_after_are_the_models_own(classifier, tiny_classifier):
    model = AutoModelForSequenceClassification.from_pretrained(tiny_classifier)
    tokenizer = AutoTokenizer.from_pretrained(tiny_classifier)

    def probability(text, label):
        with torch.no_grad():
            return float(
                model(**tokenizer(text, return_tensors="pt")).logits[0].softmax(0)[model.config.label2id[label]]
            )

    for result in classifier.classify_many(["The film 🙂 is long, but the music is good.", "Good."]):
        assert result.probability == pytest.approx(probability(result.text, result.label), abs=1e-5)
        assert result.phrases
        assert "post hoc" in result._repr_html_()
        for phrase in result.phrases:
            assert "🙂" not in phrase.text
            after = probability(without(result.text, [phrase]), result.label)
            assert phrase.probability_without == pytest.approx(after, abs=1e-5)
            assert (phrase.score > 0) == (after < result.probability)


def test_a_long_text_is_the_mean_of_its_windows_and_has_evidence_in_each(classifier, monkeypatch):
    monkeypatch.setattr(classifier, "max_tokens", 8)
    first, second = "The film is good.", "The book is long."
    whole, *parts = classifier.classify_many([f"{first} {second}", first, second])
    mean = torch.tensor([[part.probabilities[label] for label in whole.probabilities] for part in parts]).log().mean(0)
    assert list(whole.probabilities.values()) == pytest.approx(mean.softmax(0).tolist(), abs=1e-5)
    assert (whole.windows, whole.unread) == (2, [])
    assert {phrase.start > len(first) for phrase in whole.phrases} == {False, True}
    assert all(whole.text[phrase.start : phrase.end] == phrase.text for phrase in whole.phrases)


def test_an_encoder_with_no_trained_labels_is_refused(tiny_encoder):
    with pytest.raises(InputError, match="was not saved as a classifier"):
        PostHocClassifier.load(tiny_encoder)
