import math
from functools import partial
from statistics import fmean

import pytest
import torch

from pellucid.errors import InputError
from pellucid.selfexplain.audit.faithfulness import correlations
from pellucid.selfexplain.deletion.explained import log_odds
from pellucid.selfexplain.deletion.measuring import measure_deletions, only, without
from pellucid.selfexplain.deletion.verifying import (
    MOST_DELETIONS,
    verify_predictions,
    verify_ranks,
    verify_within_limit,
)
from pellucid.selfexplain.phrases import strongest
from pellucid.selfexplain.results import Phrase
from pellucid.text.spans import Span

TEXT = "The plot is thin, but the cast is wonderful."


def spans(text, *parts):
    return [Span(part, text.index(part), text.index(part) + len(part)) for part in parts]


def predicted(text, **scores):
    return [Phrase(span.text, span.start, span.end, scores[span.text]) for span in spans(text, *scores)]


def lexicon(texts):
    """A classifier whose log odds of label 1 are the sum of its words' weights."""
    weights = {"superb": 3.0, "warm": 1.0, "slow": -2.0}
    return torch.tensor([[0.0, sum(weights.get(word, 0) for word in text.split())] for text in texts])


@pytest.mark.parametrize(
    ("text", "parts", "rest", "kept"),
    [
        ("a fine film", ["fine"], "a film", "fine"),
        ("Fine work, sir.", ["sir", "Fine"], "work,.", "Fine sir"),
        ("it isn't so", ["n't"], "it is so", "n't"),
        ("so isn't it", ["is"], "so n't it", "is"),
        ("so isn't it", ["is", "n't"], "so it", "isn't"),
        ("dull", ["dull"], "", "dull"),
        (" as is ", [], " as is ", ""),
    ],
)
def test_deleting_and_keeping_leave_no_stray_space(text, parts, rest, kept):
    assert (without(text, spans(text, *parts)), only(text, spans(text, *parts))) == (rest, kept)


def test_log_odds_are_against_all_the_other_labels_and_do_not_saturate():
    logits = torch.tensor([[0.2, 0.3, 0.5], [math.exp(-60), 1, math.exp(-60)]]).log()
    assert log_odds(logits, torch.tensor([0, 1])).tolist() == pytest.approx([math.log(0.25), 60 - math.log(2)])


def test_a_measured_score_is_the_fall_in_the_predicted_labels_log_odds():
    texts = ["superb but slow", "?", "warm but slow"]
    phrases = [spans(texts[0], "superb", "slow"), [], spans(texts[2], "slow")]
    measured = measure_deletions(lexicon, texts, list(lexicon(texts)), phrases)
    assert [[phrase.score for phrase in text_phrases] for text_phrases in measured] == [[3, -2], [], [2]]
    assert measured[0][0].probability_without == pytest.approx(1 / (1 + math.exp(2)))


def test_verifying_goes_on_until_the_strongest_phrases_are_all_measured():
    text = "a superb yet slow warm film"
    guesses = predicted(text, film=9, superb=2, slow=-1.5, warm=0.5, yet=0.1)
    (phrases,) = verify_predictions(partial(measure_deletions, lexicon, [text], list(lexicon([text]))), [guesses], [2])
    assert [(p.text, p.score, p.probability_without is not None) for p in strongest(phrases)] == [
        *[("superb", 3, True), ("slow", -2, True)],
        *[("warm", 0.5, False), ("yet", 0.1, False), ("film", 0, True)],
    ]


def test_verifying_leaves_lils_scores_as_they_are():
    text = "superb film"
    measure = partial(measure_deletions, lexicon, [text], list(lexicon([text])))
    ((first, second),) = verify_ranks(measure, [predicted(text, superb=-1, film=0.3)], [1])
    assert (first.score, first.probability_without, second.score) == (-1, None, 0.3)
    assert second.probability_without == pytest.approx(1 / (1 + math.exp(-3)))


def test_a_verified_probability_is_that_of_the_text_without_the_phrase(classifier):
    result = classifier.classify(TEXT, verify=100)
    shorter = classifier.classify_many([without(TEXT, [phrase]) for phrase in result.phrases])
    expected = [other.probabilities[result.label] for other in shorter]
    assert [phrase.probability_without for phrase in result.phrases] == pytest.approx(expected, abs=1e-5)


def test_the_default_ranking_takes_one_pass_of_the_encoder(classifier):
    passes = []
    with classifier.backbone.model.register_forward_hook(lambda _, __, output: passes.append(len(output[0]))):
        assert classifier.classify(TEXT).phrases
    assert passes == [1]


def test_the_head_learns_the_order_and_the_size_of_what_it_was_taught(train, teach, examples):
    classifier = train(epochs=1)
    with torch.no_grad():  # Effects of about a nat, as a real classifier has
        spread = classifier.plain.logits([example.parse.text for example in examples]).diff().std()
        classifier.layers.label_output.weight /= spread
    teach(classifier, epochs=60)
    texts = classifier.prepare([example.parse for example in examples])
    outputs = classifier.read(texts, "predicted_deletion")
    guesses = [output.phrases for output in outputs]
    originals = [text.parse.text for text in texts]
    truth = measure_deletions(classifier.plain.logits, originals, [output.logits for output in outputs], guesses)
    assert fmean(correlations(guesses, truth)) > 0.4
    ours, true = (
        torch.tensor([phrase.score for text_phrases in rows for phrase in text_phrases]) for rows in (guesses, truth)
    )
    assert (ours - true).abs().mean() < 0.7 * true.abs().mean()


def test_teaching_changes_no_label_and_a_failed_attempt_leaves_no_head(train, teach, chart_parser):
    classifier = train(1)
    before = classifier.plain.logits([TEXT])
    with pytest.raises(InputError, match="dev texts of two words or more"):
        teach(classifier, 1, chart_parser.parse(["Dull", "?!"]))
    assert classifier.deletion_head is None
    torch.testing.assert_close(teach(classifier, 1).plain.logits([TEXT]), before)


def test_predictions_that_are_all_too_high_are_checked_up_to_a_limit_and_then_dropped():
    phrases, deleted = [Phrase("a", n, n + 1, 100.0 - n) for n in range(99)] + [Phrase("b", 99, 100, 0.5)], []

    def measure(due):
        deleted.extend(due[0])
        return [[Phrase(phrase.text, phrase.start, phrase.end, 1.0, 0.5) for phrase in due[0]]]

    (kept,) = verify_within_limit(measure, [phrases], [5])
    assert len(deleted) == MOST_DELETIONS
    assert [phrase.text for phrase in kept if phrase.estimated] == ["b"]
