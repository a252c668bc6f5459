import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from pellucid import PostHocClassifier
from pellucid.errors import InputError
from pellucid.selfexplain.deletion.explained import Explained
from pellucid.selfexplain.deletion.measuring import measure_deletions, without
from pellucid.selfexplain.deletion.narrowing import Budget, narrow
from pellucid.text.words import split_words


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


def with_head(tiny_encoder, chart_parser, labels, problem_type=None, **options):
    config = AutoConfig.from_pretrained(tiny_encoder, num_labels=labels, initializer_range=0.3)
    config.problem_type = problem_type
    torch.manual_seed(0)
    model, tokenizer = (
        AutoModelForSequenceClassification.from_config(config),
        AutoTokenizer.from_pretrained(tiny_encoder),
    )
    classifier = PostHocClassifier.from_model(model, tokenizer, **options)
    classifier.parser = chart_parser

    def logits(*texts, **options):
        return model(**tokenizer(*([text] for text in texts), return_tensors="pt", **options)).logits[0].detach()

    return classifier, logits


TEXT, PAIR = "The film is good.", "The book is long, but the music is good."


@pytest.mark.parametrize("problem_type", [None, "regression"])
def test_a_single_output_is_explained_on_both_texts(tiny_encoder, chart_parser, problem_type):
    classifier, logits = with_head(tiny_encoder, chart_parser, 1, problem_type)
    result, own = classifier.classify(TEXT, PAIR), logits(TEXT, PAIR)
    assert result.output == pytest.approx(own.item(), abs=1e-5)
    assert result.probability == (None if problem_type else pytest.approx(own.sigmoid().item(), abs=1e-5))
    assert result.phrases and result.pair_phrases
    for phrase in result.phrases:
        assert phrase.score == pytest.approx((own - logits(without(TEXT, [phrase]), PAIR)).item(), abs=1e-4)
    for phrase in result.pair_phrases:
        assert phrase.output_without == pytest.approx(logits(TEXT, without(PAIR, [phrase])).item(), abs=1e-4)
    assert ("probability" in result._repr_html_().lower()) == (problem_type is None)


@pytest.mark.parametrize("window", [12, 13, 18])
def test_a_long_pair_is_cut_as_its_tokenizer_would_cut_it(tiny_encoder, chart_parser, window):
    classifier, logits = with_head(tiny_encoder, chart_parser, 1)
    classifier.max_tokens = window
    result = classifier.classify(f"{TEXT} {TEXT}", PAIR)
    own = logits(f"{TEXT} {TEXT}", PAIR, truncation=True, max_length=window)
    assert result.output == pytest.approx(own.item(), abs=1e-5)
    assert result.pair_unread[0].end == len(PAIR)
    assert max(phrase.end for phrase in result.pair_phrases) <= result.pair_unread[0].start


def test_labels_can_be_independent_where_the_config_is_silent(tiny_encoder, chart_parser):
    classifier, logits = with_head(tiny_encoder, chart_parser, 4, problem_type=None)
    classifier = PostHocClassifier(classifier.backbone, "multi_label_classification")
    classifier.parser = chart_parser
    result, own = classifier.classify(PAIR, label="LABEL_2"), logits(PAIR).sigmoid()
    assert [result.probabilities[f"LABEL_{n}"] for n in range(4)] == pytest.approx(own.tolist(), abs=1e-5)
    assert set(result.predicted) == {f"LABEL_{n}" for n in range(4) if own[n] > 0.5}
    after = logits(without(PAIR, result.phrases[:1])).sigmoid()[2]
    assert result.phrases[0].probability_without == pytest.approx(after.item(), abs=1e-5)


def test_a_label_of_the_users_choice_is_explained_and_the_prediction_is_still_given(tiny_encoder, chart_parser):
    classifier, logits = with_head(tiny_encoder, chart_parser, 3)
    least, most = (f"LABEL_{int(place)}" for place in logits(PAIR).argsort()[[0, -1]])
    result = classifier.classify(PAIR, label=least)
    assert (result.label, result.predicted) == (least, [most])
    after = logits(without(PAIR, result.phrases[:1])).softmax(0)[int(least[-1])]
    assert result.phrases[0].probability_without == pytest.approx(after.item(), abs=1e-5)
    assert f"the model chooses {most}" in result._repr_html_()
    with pytest.raises(InputError, match=r"no label 'sad'\. Choose from: LABEL_0"):
        classifier.classify(PAIR, label="sad")


def test_a_prompt_is_read_and_never_deleted(tiny_encoder, chart_parser):
    classifier, logits = with_head(tiny_encoder, chart_parser, 1, prompt="story:")
    for phrase in classifier.classify(TEXT).phrases:
        assert phrase.output_without == pytest.approx(logits(f"story: {without(TEXT, [phrase])}").item(), abs=1e-4)


def planted(texts):
    """Only "brilliant" counts, and the more for a longer text, so a sentence alone gives another score."""
    return torch.tensor([[0, text.count("brilliant") * len(text) / 100] for text in texts])


@pytest.mark.parametrize("stop", [". ", "\n- ", " "])
def test_the_one_word_that_matters_in_a_long_text_is_found_within_the_budget(stop):
    text = stop.join(["The book is long"] * 150 + ["The film is brilliant"] + ["The play is short"] * 50)
    words, (logits,), read = split_words(text), planted([text]), []

    def classify(texts):
        read.extend(texts)
        return planted(texts)

    def measure(spans):
        return measure_deletions(classify, [text], [logits], [spans])[0]

    found = narrow(
        text, [words], Budget(57, 1), measure=measure, classify=classify, explained=Explained(), logits=logits
    )
    best = max(found, key=lambda phrase: phrase.score)
    assert (best.text, best.score) == ("brilliant", pytest.approx(len(text) / 100))
    assert sum(map(len, read)) <= 57 * len(text)


@pytest.mark.parametrize("paired", [False, True])
def test_a_long_text_has_true_scores_and_says_that_not_every_phrase_was_tried(classifier, root, paired):
    lines = (root / "data/sample/reviews/train.tsv").read_text().splitlines()[1:15]
    texts = ["Is it good?"] * paired + [" ".join(line.split("\t")[0] for line in lines)]
    narrowed, whole = (classifier.classify(*texts, exhaustive=exhaustive) for exhaustive in (False, True))
    assert (narrowed.exhaustive, whole.exhaustive) == (False, True)
    assert "the promising phrases only" in narrowed.notes()[-1]
    phrases = narrowed.pair_phrases or narrowed.phrases
    assert 5 < len(phrases) < len(whole.pair_phrases or whole.phrases)
    for phrase in phrases:
        after = classifier.logits(*([text] for text in [*texts[:-1], without(texts[-1], [phrase])])).softmax(1)
        assert phrase.probability_without == pytest.approx(
            after[0, classifier.labels.index(whole.label)].item(), abs=1e-4
        )


@pytest.mark.parametrize("words", [60, 130])
def test_one_long_sentence_is_searched_too(words):
    text = "long " * (words // 2) + "brilliant" + " book" * (words // 2)
    (logits,) = planted([text])

    def measure(spans):
        return measure_deletions(planted, [text], [logits], [spans])[0]

    options = {"measure": measure, "classify": planted, "explained": Explained(), "logits": logits}
    found = narrow(text, [split_words(text)], Budget(57, 1), **options)
    assert max(found, key=lambda phrase: phrase.score).text == "brilliant"
