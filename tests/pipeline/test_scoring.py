import numpy as np
import pytest
from benchmarks.coverage import coverage
from scipy.stats import spearmanr, t

from pellucid.errors import InputError
from pellucid.pipeline.declarations import Entry, Item, Metric, System, Task, minus, per_seed
from pellucid.pipeline.estimates import paired_difference, unpaired_difference
from pellucid.pipeline.predictions import Prediction, Predictions
from pellucid.pipeline.scoring import Scorer
from pellucid.pipeline.statistics import PERCENT, percentage, spearman
from pellucid.pipeline.tables import Score, format_scores, parse_scores

CORRECT = np.arange(400) % 5 > 0  # 80%, so the standard error is 2 points


def estimate(*by_seed, rival=None, groups=None, statistic=percentage, resamples=2000, first_seed=0):
    """Of a system with these terms under each seed, or of its lead over an untrained rival."""
    metric, seeds = (
        Metric("m", "", "", statistic=statistic, limits=PERCENT),
        range(first_seed, first_seed + len(by_seed)),
    )
    items = [Item(group, "", "") for group in (range(len(by_seed[0])) if groups is None else groups)]
    terms = {f"ours/{seed}": values for seed, values in zip(seeds, by_seed, strict=True)} | {"rival": rival}
    entries = [
        Entry(System("ours", "", "", "paper", {}, per_seed(seeds), minus(metric, "rival")), "ours/{seed}", "key")
    ]
    if rival is not None:
        entries.append(Entry(System("rival", "", "", "baseline"), "rival", "key"))
    task = Task("", "", "d", [metric], entries, read=lambda _: items)
    scorer = Scorer(resamples, 0)
    scorer.predictions.read = lambda file: {
        "key": Predictions("key", [Prediction(n, "", {"m": x}) for n, x in enumerate(np.array(terms[file]).tolist())])
    }
    return scorer.estimate(list(task.cells())[rival is not None])


def test_the_interval_agrees_with_the_normal_approximation():
    score = estimate(CORRECT).score(("d", "s", "m"))
    assert (score.value, score.n, score.seeds, score.sd) == (80, 400, 1, None)
    assert (score.low, score.high) == pytest.approx((80 - 3.92, 80 + 3.92), abs=0.4)


def test_copies_within_a_group_do_not_narrow_the_interval():
    doubled = estimate(CORRECT.repeat(2), groups=np.arange(400).repeat(2).tolist())
    assert doubled.interval() == pytest.approx(estimate(CORRECT).interval())


def test_a_difference_is_paired():
    noise = np.random.default_rng(0).random(50)
    assert estimate(noise + 0.01, rival=noise).interval() == pytest.approx((1, 1, 1))


def test_where_only_the_seeds_vary_the_interval_is_students():
    values = [0.5, 0.52, 0.57]
    expected = t.interval(0.95, 2, 100 * np.mean(values), 100 * np.std(values, ddof=1) / 3**0.5)
    assert estimate(*(np.full(20, value) for value in values)).interval()[1:] == pytest.approx(expected)


def test_an_interval_over_two_seeds_stays_within_what_the_metric_can_be():
    far_apart = np.full(20, 0.2), np.full(20, 0.9)
    assert estimate(*far_apart).interval() == pytest.approx((55, 0, 100))
    assert estimate(*far_apart, rival=np.full(20, 0.5)).interval() == pytest.approx((5, -100, 100))


@pytest.mark.parametrize(("seeds", "luck"), [(2, 0.3), (3, 0), (3, 0.1), (3, 0.3)])
def test_over_several_seeds_the_interval_covers_the_truth_about_95_times_in_100(seeds, luck):
    found = coverage(seeds, luck, trials=300, resamples=200)
    assert 92 <= found["pellucid"] < 100
    assert (found["resampling_items"] < 90) == (luck > 0)


def test_spearman_agrees_with_scipy_in_every_resample_and_under_ties():
    generator = np.random.default_rng(0)
    pairs, counts = generator.integers(5, size=(40, 2)).astype(float), generator.integers(3, size=(5, 40))
    expected = [100 * spearmanr(pairs.repeat(row, axis=0)).statistic for row in counts]
    assert spearman(pairs, counts.astype(float)) == pytest.approx(expected)


def test_what_cannot_be_scored_is_named():
    with pytest.raises(InputError, match="d has no items"):
        estimate([])
    with pytest.raises(InputError, match="The m of ours on d is undefined"):
        estimate([[1, 1], [1, 2]], statistic=spearman)


def test_two_runs_are_paired_as_two_systems_of_one_run_are():
    old, new = np.random.default_rng(0).random((2, 60))
    assert paired_difference(estimate(new), estimate(old, resamples=3000)) == pytest.approx(
        estimate(new, rival=old).interval()
    )


def test_two_runs_seeds_are_paired_only_if_they_are_the_same():
    old, new = ([np.full(20, value + gain) for value in (0.5, 0.6, 0.7)] for gain in (0, 0.01))
    assert paired_difference(estimate(*new), estimate(*old)) == pytest.approx((1, 1, 1))
    assert paired_difference(estimate(*new, first_seed=5), estimate(*old)).low < -10


def test_independent_intervals_add_in_squares():
    new, old = Score("d", "s", "m", 60, 57, 63, 9), Score("d", "s", "m", 50, 46, 54, 9)
    assert unpaired_difference(new, old) == (10, 5, 15)


def test_the_table_format():
    scores = [Score("d", "s", "m", 1 / 3, -0.001, 2.0, 7, 3, 0.25), Score("d", "s", "k", 1.0, None, None, 7, 0)]
    text = format_scores(scores)
    assert text == "dataset,system,metric,value,low,high,n,seeds,sd\nd,s,m,0.33,0.00,2.00,7,3,0.25\nd,s,k,1.00,,,7,0,\n"
    assert parse_scores(text, "table")[1] == scores[1]
