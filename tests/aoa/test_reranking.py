import random
from functools import partial

import pytest

from pellucid.aoa.nbest import FEATURES, NBest
from pellucid.aoa.reranking import eta, logistic_weights, rerank, tune_weights
from pellucid.aoa.settings import MiraSettings

TUNERS = [partial(tune_weights, settings=MiraSettings(), seed=0), logistic_weights]


@pytest.mark.parametrize("tune", TUNERS)
def test_tuning_finds_the_feature_that_knows_the_answer_and_uses_no_other(tune):
    generator = random.Random(0)
    lists = []
    for _ in range(100):
        words = ["a", "b", "c"][: generator.choice([2, 3])]
        answer = generator.choice(words)
        rows = [(-rank, generator.random(), -30.0 + (word == answer), 0.0) for rank, word in enumerate(words)]
        lists.append(NBest(words, dict(zip(FEATURES, zip(*rows, strict=True), strict=True)), answer))

    def accuracy(features):
        weights = tune(lists, features)
        assert (tuple(weights), sum(map(abs, weights.values()))) == (features, pytest.approx(1))
        return sum(n_best.correct()[rerank(n_best, weights)[0]] for n_best in lists)

    assert accuracy(FEATURES[:2]) < 65
    assert accuracy(FEATURES) == 100


@pytest.mark.parametrize("tune", TUNERS)
def test_lists_without_their_answers_leave_the_reader_alone(tune):
    lists = [NBest(["a", "b"], {"reader": [-1, -2], "global": [-4, -3]}, "c")]
    assert tune(lists, FEATURES[:2]) == {"reader": 1, "global": 0}


def test_the_n_best_are_the_readers_and_keep_their_features():
    whole = NBest(["a", "b", "c"], {"reader": [-3, -1, -2], "local": [0, -5, -6]}, "A")
    assert whole.best(2) == NBest(["b", "c"], {"reader": [-1, -2], "local": [-5, -6]}, "A")
    assert whole.best(None).correct() == [False, False, True]


def test_eta_is_the_papers():
    assert eta({"global": 0.16, "word_class": 0.04, "local": 0.16}) == pytest.approx(1.25)
    assert eta({"global": 1, "word_class": 0, "local": 0}) is None
