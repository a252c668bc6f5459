import pytest

import pellucid
from pellucid.corpora.examples import ScoredPair, Triplet
from pellucid.corpora.tables import read_table
from pellucid.errors import InputError
from pellucid.rcmd.evaluate import similarities
from pellucid.rcmd.settings import RCMDSettings
from pellucid.rcmd.train import train_scorer
from pellucid.training.backbones import load_encoder
from pellucid.training.settings import TrainingSettings

A, B = "The zookeeper didn't laugh.", "Nobody at the zoo laughed 🙂"


@pytest.fixture(scope="module")
def scorer(tiny_encoder):
    return pellucid.RCMDScorer.load(tiny_encoder)


@pytest.mark.parametrize("method", ["rcmd", "exact", "mean_pooling"])
def test_whole_word_links_and_the_rest_sum_to_a_symmetric_score(scorer, method):
    result = scorer.compare(A, B, method)
    assert sum(link.score for link in result.links) + result.rest == pytest.approx(result.score)
    assert result.score == pytest.approx(scorer.compare(B, A, method).score, abs=1e-6)
    assert scorer.compare(A, A, method).score == pytest.approx(1, abs=1e-5)
    assert {link.a.text for link in result.links} <= {"The", "zookeeper", "did", "n't", "laugh", "."}
    assert all(B[link.b.start : link.b.end] == link.b.text for link in result.links)
    assert (result.unknown.a, [span.text for span in result.unknown.b]) == ([], ["🙂"])
    assert f"{result.score:.3f}" in result._repr_html_()


def test_scores_in_bulk_equal_single_comparisons(scorer):
    pairs = [ScoredPair(A, B, 0), ScoredPair("Hi.", A, 0)]
    expected = [scorer.compare(pair.a, pair.b).score for pair in pairs]
    assert similarities(scorer, pairs, ["rcmd"])["rcmd"] == pytest.approx(expected, abs=1e-5)


def test_an_untrained_head_changes_nothing(scorer, tiny_encoder):
    with_head = pellucid.RCMDScorer(load_encoder(tiny_encoder), RCMDSettings(head=True))
    assert with_head.compare(A, B).score == pytest.approx(scorer.compare(A, B).score)


def test_training_prefers_entailments_and_survives_saving(root, tiny_encoder, tmp_path):
    triplets = read_table(root / "data/sample/triplets/train.tsv", Triplet)[:16]
    dev = [ScoredPair(row.a, other, score) for row in triplets for other, score in [(row.b, 5), (row.negative, 0)]]
    scorer = pellucid.RCMDScorer(load_encoder(tiny_encoder), RCMDSettings(head=True))

    def right():
        return sum(scorer.compare(row.a, row.b).score > scorer.compare(row.a, row.negative).score for row in triplets)

    assert right() < 8
    training = TrainingSettings(epochs=30, batch_size=16, learning_rate=0.01, evaluations=1)
    train_scorer(scorer, triplets, dev, temperature=0.05, max_tokens=64, training=training, seed=0)
    assert right() >= 13
    scorer.save(tmp_path / "model")
    assert pellucid.RCMDScorer.load(tmp_path / "model").compare(A, B) == scorer.compare(A, B)


def test_bad_input_is_named(scorer):
    with pytest.raises(InputError, match="second text is empty"):
        scorer.compare(A, "")
    with pytest.raises(InputError, match="Choose from: rcmd, exact, mean_pooling"):
        scorer.compare(A, B, "cosine")
