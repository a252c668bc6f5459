from itertools import combinations

import pytest
import torch

import pellucid
from pellucid.errors import InputError
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.phrases import short_phrases

TEXT = "The plot is thin, but the cast 🙂 is wonderful."


def test_training_fits_the_labels(classifier, examples):
    results = classifier.classify_parsed([example.parse for example in examples])
    assert [result.label for result in results] == [example.label for example in examples]


def test_the_store_is_refreshed_on_schedule_and_ends_up_to_date(train, monkeypatch):
    seen, refresh = [], ConceptStore.refresh

    def watched(store, backbone):
        seen.append(store.vectors)
        refresh(store, backbone)

    monkeypatch.setattr(ConceptStore, "refresh", watched)
    classifier = train(epochs=3)  # 12 steps: after the 5th, the 10th and the last
    versions = [*seen, classifier.store.vectors]
    assert len(versions) == 4
    assert not any(torch.allclose(a, b) for a, b in combinations(versions, 2))
    refresh(classifier.store, classifier.backbone)
    assert torch.equal(classifier.store.vectors, versions[-1])


def test_in_training_an_example_is_denied_its_own_phrases(train, examples, monkeypatch):
    denied, search = [], ConceptStore.search

    def watched(store, queries, k, excluded):
        denied.extend(sorted(store.concepts[index].text.lower() for index in own) for own in excluded)
        return search(store, queries, k, excluded)

    monkeypatch.setattr(ConceptStore, "search", watched)
    train(epochs=1)
    own = [sorted({phrase.text.lower() for phrase in short_phrases(example.parse, 5)}) for example in examples]
    assert sorted(denied) == sorted(own)


def test_evidence_is_spans_of_the_text_best_first(classifier):
    result = classifier.classify(TEXT)
    assert sum(result.probabilities.values()) == pytest.approx(1)
    assert result.probability == result.probabilities[result.label] >= 0.5
    assert all(TEXT[phrase.start : phrase.end] == phrase.text for phrase in result.phrases)
    assert not any(a.overlaps(b) or a.score < b.score for a, b in combinations(result.phrases, 2))
    assert [c.score for c in result.concepts] == sorted((c.score for c in result.concepts), reverse=True)
    assert (len(result.concepts), [span.text for span in result.unknown]) == (5, ["🙂"])
    assert result._repr_html_().count("<mark") == min(len(result.phrases), 3)


def test_the_papers_ranking_has_the_opposite_sign(classifier):
    ours, papers = (classifier.classify("wonderful", ranking).phrases[0].score for ranking in ("lil", "lil_paper"))
    assert ours == -papers != 0


def test_a_result_does_not_depend_on_its_batch_mates(classifier):
    alone, batched = classifier.classify(TEXT), classifier.classify_many(["Dull.", TEXT, f"{TEXT} " * 3])[1]
    assert batched.probabilities == pytest.approx(alone.probabilities, abs=1e-5)
    assert batched.phrases[0].score == pytest.approx(alone.phrases[0].score, abs=1e-5)
    assert batched.concepts[0].score == pytest.approx(alone.concepts[0].score, abs=1e-5)


def test_text_without_phrases_or_past_the_window_is_still_classified(classifier):
    bare, long = classifier.classify_many(["?!", "It is good. " * 40])
    assert bare.phrases == []
    assert max(phrase.start for phrase in long.phrases) < long.unread[0].start


def test_a_saved_classifier_gives_the_same_result_from_another_folder(classifier, tmp_path):
    classifier.save(tmp_path / "a")
    loaded = pellucid.SelfExplainClassifier.load((tmp_path / "a").rename(tmp_path / "b"))
    assert loaded.classify(TEXT) == classifier.classify(TEXT)


def test_bad_input_is_named(classifier, train, examples):
    with pytest.raises(InputError, match="text at position 2 is empty"):
        classifier.classify_many(["fine", " "])
    with pytest.raises(InputError, match="Choose from: lil, lil_paper"):
        classifier.classify("fine", "best")
    with pytest.raises(InputError, match="two labels"):
        train(1, [example for example in examples if example.label == "positive"])
