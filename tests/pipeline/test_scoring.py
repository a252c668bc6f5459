import numpy as np
import pytest
from scipy.stats import spearmanr

from pellucid.errors import InputError
from pellucid.pipeline.outcome import Score
from pellucid.pipeline.scoring import Scorer, spearman
from pellucid.pipeline.tables import read_scores, write_scores

CORRECT = np.arange(400) % 5 > 0  # 80%, so the standard error is 2 points


def test_the_interval_agrees_with_the_normal_approximation():
    score = Scorer("d", 2000, 0).score("s", "accuracy", CORRECT)
    assert (score.value, score.n) == (80, 400)
    assert (score.low, score.high) == pytest.approx((80 - 3.92, 80 + 3.92), abs=0.4)


def test_copies_within_a_group_do_not_narrow_the_interval():
    single = Scorer("d", 500, 0).score("s", "m", CORRECT)
    doubled = Scorer("d", 500, 0, np.arange(400).repeat(2).tolist()).score("s", "m", CORRECT.repeat(2))
    assert (doubled.low, doubled.high) == pytest.approx((single.low, single.high))


def test_a_difference_is_paired():
    noise = np.random.default_rng(0).random(50)
    score = Scorer("d", 200, 0).difference("s", "m", noise + 0.01, noise)
    assert (score.low, score.value, score.high) == pytest.approx((1, 1, 1))


def test_spearman_agrees_with_scipy_under_ties():
    pairs = np.random.default_rng(0).integers(5, size=(40, 2)).astype(float)
    assert spearman(pairs) == pytest.approx(100 * spearmanr(pairs).statistic)


def test_an_empty_test_set_is_named():
    with pytest.raises(InputError, match="stsb has no test items"):
        Scorer("stsb", 100, 0).score("s", "m", [])


def test_the_table_format(tmp_path):
    write_scores(
        tmp_path / "t.csv", [Score("d", "s", "m", 1 / 3, -0.001, 2.0, 7), Score("d", "s", "k", 1.0, None, None, 7)]
    )
    assert (tmp_path / "t.csv").read_text() == (
        "dataset,system,metric,value,low,high,n\nd,s,m,0.33,0.00,2.00,7\nd,s,k,1.00,,,7\n"
    )
    assert read_scores(tmp_path / "t.csv")[1] == Score("d", "s", "k", 1.0, None, None, 7)
