from itertools import combinations

import pytest
import torch

import pellucid
from pellucid.corpora.examples import LabelledText
from pellucid.errors import InputError
from pellucid.models.backbones import load_encoder
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.deletion.measuring import without
from pellucid.selfexplain.encoding import encode
from pellucid.selfexplain.phrases import short_phrases
from pellucid.selfexplain.plain import train_plain
from pellucid.selfexplain.settings import ConceptSettings
from pellucid.text.windows import shares
from pellucid.training.settings import TrainingSettings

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
    read, denied, search = [], [], ConceptStore.search

    def reading(backbone, texts, pooling):
        read.extend(text.ids for text in texts)
        return encode(backbone, texts, pooling)

    def watched(store, queries, k, excluded):
        denied.extend(sorted(store.concepts[index].text.lower() for index in ids) for ids in excluded)
        return search(store, queries, k, excluded)

    monkeypatch.setattr(ConceptStore, "search", watched)
    monkeypatch.setattr("pellucid.selfexplain.train.encode", reading)
    texts = train(epochs=1).prepare([example.parse for example in examples])
    expected = [(text.subwords.ids, sorted({p.text.lower() for p in short_phrases(text.parse, 5)})) for text in texts]
    assert sorted(zip(read, denied, strict=True)) == sorted(expected)


def test_evidence_is_spans_of_the_text_best_first(classifier):
    result = classifier.classify(TEXT)
    assert sum(result.probabilities.values()) == pytest.approx(1)
    assert result.probability == result.probabilities[result.label] >= 0.5
    assert all(TEXT[phrase.start : phrase.end] == phrase.text for phrase in result.phrases)
    assert not any(a.overlaps(b) or a.score < b.score for a, b in combinations(result.phrases, 2))
    assert [c.score for c in result.concepts] == sorted((c.score for c in result.concepts), reverse=True)
    assert (len(result.concepts), [span.text for span in result.unknown]) == (5, ["🙂"])


def test_a_result_renders_signed_scores_or_ranks_and_what_was_measured(classifier):
    verified, ranked = classifier.classify(TEXT, verify=1), classifier.classify(TEXT, "lil")
    (measured,) = (phrase for phrase in verified.phrases if phrase.probability_without is not None)
    assert f"{measured.text}<sub>{measured.score:+.2f}</sub>" in verified._repr_html_()
    change = f"{verified.probability:.3f} → {measured.probability_without:.3f}"
    assert f'<td>{measured.text}</td><td class="number">{change}' in verified._repr_html_()
    assert f"{ranked.phrases[0].text}<sub>1</sub>" in ranked._repr_html_()
    assert "Really deleted" not in ranked._repr_html_()


def test_without_its_two_losses_selfexplain_is_exactly_the_plain_encoder(train, examples, tiny_encoder):
    rows = [LabelledText(example.parse.text, example.label) for example in examples]
    training = TrainingSettings(epochs=1, batch_size=8, learning_rate=0.01, evaluations=1)
    settings = {"max_tokens": 96, "dropout": 0.1, "layer_rate_factor": 2, "training": training, "seed": 0}
    plain = train_plain(load_encoder(tiny_encoder), rows, rows, **settings)[0].logits([TEXT])
    torch.testing.assert_close(train(1, alpha=0, beta=0).plain.logits([TEXT]), plain)
    assert not torch.allclose(train(1, alpha=1, beta=0).plain.logits([TEXT]), plain, atol=1e-3)
    assert not torch.allclose(train(1, alpha=0, beta=1).plain.logits([TEXT]), plain, atol=1e-3)


def test_the_global_loss_alone_reaches_the_encoder_and_depends_on_the_store(train, examples):
    classifier = train(1)
    sentence = encode(classifier.backbone, classifier.plain.tokenise([TEXT])).sentence

    def logits(store):
        return classifier.layers.global_logits(
            sentence, store.vectors[torch.tensor(store.search(sentence, 5, [()]))].to(sentence)
        )

    other = ConceptStore.build(examples[:3], classifier.backbone, classifier.store.config.settings, 96)
    assert not torch.allclose(logits(classifier.store), logits(other))
    logits(classifier.store).log_softmax(1)[0, 0].backward()
    assert classifier.backbone.model.get_input_embeddings().weight.grad.abs().sum() > 0


def test_concepts_are_nearest_to_the_words_or_as_in_the_paper_to_the_sentence_token(classifier):
    encoder, store = classifier.backbone.model, classifier.store
    ids = classifier.backbone.tokenizer(TEXT, return_tensors="pt")["input_ids"].to(encoder.device)
    tokens = encoder(ids).last_hidden_state[0].cpu()
    for retrieval, query in [("gil", tokens[0]), ("words", tokens[1:-1].mean(0))]:
        concepts = classifier.classify(TEXT, retrieval=retrieval).concepts
        assert concepts[0].score == pytest.approx(torch.cosine_similarity(query, store.vectors).max().item(), abs=1e-6)
    assert len({concept.source for concept in concepts}) == 5


def test_concepts_of_input_embeddings_are_compared_with_the_texts_embeddings(train, examples):
    classifier = train(1)
    classifier.store = ConceptStore.build(examples, classifier.backbone, ConceptSettings(vectors="input"), 96)
    concept = classifier.store.concepts[3]
    assert classifier.classify(concept.text, "lil").concepts[0].score == pytest.approx(1, abs=1e-5)


def test_the_papers_ranking_has_the_opposite_sign(classifier):
    ours, papers = (classifier.classify("wonderful", ranking).phrases[0].score for ranking in ("lil", "lil_paper"))
    assert ours == -papers != 0


def test_text_without_phrases_or_past_the_window_is_still_classified(classifier):
    bare, long = classifier.classify_many(["?!", "It is good. " * 40], verify=2)
    assert classifier.classify_many([], verify=2) == []
    assert bare.phrases == []
    assert (long.windows, long.unread) == (2, [])
    assert max(phrase.end for phrase in long.phrases) > len(long.text) - len("It is good. ")


def test_verifying_a_long_text_changes_one_window_and_keeps_the_weights(classifier):
    result = classifier.classify("It is good. " * 23 + "The plot is thin, and the music is dull.")
    (windows,) = classifier.plain.windows([result.text])
    measured = [phrase for phrase in result.phrases if phrase.probability_without is not None]
    assert len(measured) >= 5
    for phrase in measured:
        parts = [without(w.span.text, [phrase.moved(-w.span.start)] * w.span.overlaps(phrase)) for w in windows]
        after = (torch.tensor(shares(windows)) @ classifier.plain.logits(parts)).softmax(0)
        assert phrase.probability_without == pytest.approx(
            float(after[classifier.config.labels.index(result.label)]), abs=1e-4
        )


def test_each_windows_evidence_is_scaled_by_its_share_and_turned_to_the_texts_label(classifier, examples, monkeypatch):
    monkeypatch.setattr("pellucid.selfexplain.api.LONG_VERIFY", 0)
    texts = [example.parse.text for example in examples]
    alone = {result.label: result for result in classifier.classify_many(texts)}
    parts = [
        " ".join([result.text] * (94 // (len(classifier.plain.tokenise([result.text])[0].ids) - 2)))
        for result in alone.values()
    ]
    whole, *separate = classifier.classify_many([" ".join(parts), *parts])
    (windows,) = classifier.plain.windows([whole.text])
    assert [window.span.text for window in windows] == parts
    assert {part.label for part in separate} == set(classifier.config.labels)
    expected = {
        (phrase.start + window.span.start, phrase.text): share * phrase.score * (1 if part.label == whole.label else -1)
        for part, window, share in zip(separate, windows, shares(windows), strict=True)
        for phrase in part.phrases
    }
    assert {(phrase.start, phrase.text): phrase.score for phrase in whole.phrases} == pytest.approx(expected, abs=1e-4)
    assert whole.probability == pytest.approx(float(classifier.plain.logits([whole.text]).softmax(1).max()), abs=1e-5)


def test_what_the_tokenizer_does_not_know_is_listed_and_is_no_evidence(classifier):
    result = classifier.classify("The 東京 film is good 🙂 [SEP]", verify=9)
    assert [span.text for span in result.unknown] == ["東", "京", "🙂"]
    assert result.phrases
    assert not any(phrase.overlaps(span) for phrase in result.phrases for span in result.unknown)


def test_a_classifier_without_a_head_says_so_and_still_gives_the_papers_ranking(train, tmp_path):
    train(1).save(tmp_path / "model")
    loaded = pellucid.SelfExplainClassifier.load(tmp_path / "model")
    with pytest.raises(InputError, match="no deletion head"):
        loaded.classify(TEXT)
    assert loaded.classify(TEXT, "lil").method == "lil"


def test_bad_input_is_named(classifier, train, examples):
    with pytest.raises(InputError, match="text at position 2 is empty"):
        classifier.classify_many(iter(["fine", " "]))
    for texts in ("fine", None):
        with pytest.raises(InputError, match="list of texts"):
            classifier.classify_many(texts)
    with pytest.raises(InputError, match="Choose from: predicted_deletion, lil, lil_paper"):
        classifier.classify("fine", "best")
    with pytest.raises(InputError, match="Choose from: distinctive, words, gil"):
        classifier.classify("fine", retrieval="best")
    for verify in (True, -1, 1.5):
        with pytest.raises(InputError, match="number of phrases"):
            classifier.classify("fine", verify=verify)
    with pytest.raises(InputError, match="two labels"):
        train(1, [example for example in examples if example.label == "positive"])
