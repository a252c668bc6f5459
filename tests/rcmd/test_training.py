import pytest
import torch

import pellucid
from pellucid.corpora.examples import ScoredPair, Triplet
from pellucid.corpora.tables import read_table
from pellucid.errors import InputError
from pellucid.models.backbones import load_encoder
from pellucid.rcmd import train
from pellucid.rcmd.settings import AlignmentSettings, RCMDSettings, TransportSettings
from pellucid.training.settings import TrainingSettings


@pytest.fixture
def triplets(root):
    return read_table(root / "data/sample/triplets/train.tsv", Triplet)[:16]


@pytest.fixture
def untrained(tiny_encoder):
    return lambda method: pellucid.RCMDScorer(load_encoder(tiny_encoder), RCMDSettings(head=True), method)


def fit(scorer, triplets, epochs, batch_size=16, scores=(5, 0), **more):
    dev = [ScoredPair(row.a, *pair) for row in triplets for pair in zip([row.b, row.negative], scores, strict=True)]
    training = TrainingSettings(epochs=epochs, batch_size=batch_size, learning_rate=0.01, evaluations=1, **more)
    train.train_scorer(scorer, triplets, dev, temperature=0.05, max_tokens=64, training=training, seed=0)


@pytest.mark.parametrize("method", ["rcmd", "mean_pooling"])
def test_training_prefers_entailments_and_survives_saving(untrained, triplets, tmp_path, method):
    scorer = untrained(method)

    def right():
        return sum(scorer.compare(row.a, row.b).score > scorer.compare(row.a, row.negative).score for row in triplets)

    before = right()
    fit(scorer, triplets, epochs=30)
    assert before < 10 < 13 <= right()
    scorer.alignment, scorer.transport = AlignmentSettings(threshold=0.1), TransportSettings(entropy=0.5)
    scorer.save(tmp_path / "model")
    loaded, pair = pellucid.RCMDScorer.load(tmp_path / "model"), (triplets[0].a, triplets[0].b)
    assert loaded.compare(*pair).method == method
    scorer.name = str(tmp_path / "model")
    assert loaded.compare(*pair, "sinkhorn") == scorer.compare(*pair, "sinkhorn")
    assert loaded.align(*pair) == scorer.align(*pair)  # So the average word from before training is gone


@pytest.mark.parametrize("method", ["rcmd", "mean_pooling"])
def test_mixed_precision_leaves_the_similarities_in_float32(untrained, triplets, monkeypatch, method):
    seen, loss = [], train.contrastive_loss
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    monkeypatch.setattr(train, "contrastive_loss", lambda *given: seen.append(given[0].dtype) or loss(*given))
    fit(untrained(method), triplets, epochs=1, mixed_precision=True)
    assert seen == [torch.float32]


def test_both_methods_get_the_same_batches_and_dropout(untrained, triplets, monkeypatch):
    seen, encode = [], train.encode_by_length

    def watched(encoder, sentences):
        seen.append((sentences, torch.get_rng_state().tolist()))
        return encode(encoder, sentences)

    monkeypatch.setattr(train, "encode_by_length", watched)
    for method in ("rcmd", "mean_pooling"):
        fit(untrained(method), triplets, epochs=1, batch_size=4)
    assert (len(seen), seen[:4]) == (8, seen[4:])


def test_encoding_by_length_equals_one_sentence_at_a_time(untrained):
    encoder = untrained("rcmd").encoder
    sentences = [list(range(2, 2 + size)) for size in (5, 2, 9, 3, 3, 7, 4)]
    vectors, mask = train.encode_by_length(encoder, sentences)
    torch.testing.assert_close(vectors[mask], torch.cat([encoder([ids])[0][0] for ids in sentences]))


def test_what_cannot_be_trained_is_refused_before_the_first_step(untrained, triplets):
    with pytest.raises(InputError, match="Choose from: rcmd, mean_pooling"):
        fit(untrained("exact"), triplets, 1)
    with pytest.raises(InputError, match="two different scores"):
        fit(untrained("rcmd"), triplets, 1, scores=(3, 3))
