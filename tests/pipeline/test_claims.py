import pytest

from pellucid.pipeline.claims import judge
from pellucid.pipeline.declarations import Claim, Entry, Experiment, Metric, System, Task, minus
from pellucid.pipeline.tables import Score

GAIN, LOSS = Metric("gain", "Gain", ""), Metric("loss", "Loss", "", "lower")


def findings(rows, rivals=("a",), metrics=(GAIN,), datasets=("d",), margin=0):
    """`rows` has intervals by data set, system and metric. Each system is declared against every other."""
    names = ["ours", "a", "b"]
    against = {
        name: [rival for metric in (GAIN, LOSS) for rival in minus(metric, *{*names} - {name})] for name in names
    }
    entries = [Entry(System(name, name, "", "paper", rivals=against[name])) for name in names]
    tasks = [Task("task", "", dataset, [GAIN, LOSS], entries) for dataset in ("d", "e", "d_dev")]
    scores = {key: Score(*key, (low + high) / 2, low, high, 100) for key, (low, high) in rows.items()}
    return list(judge(Experiment("", tasks, [Claim("", "", "ours", rivals, metrics, datasets, margin)]), scores))


@pytest.mark.parametrize(
    ("system", "column", "metric", "sign"),
    [
        ("ours", "gain_minus_a", GAIN, 1),
        ("a", "gain_minus_ours", GAIN, -1),
        ("ours", "loss_minus_a", LOSS, -1),
        ("a", "loss_minus_ours", LOSS, 1),
    ],
)
@pytest.mark.parametrize(
    ("low", "high", "margin", "verdict"),
    [
        (0.1, 2, 0, "holds"),
        (-2, -0.1, 0, "fails"),
        (-0.1, 9, 0, "can't be told"),
        (0, 2, 0, "can't be told"),
        (0, 0, 0, "can't be told"),
        (0, 0, 0.5, "holds"),
        (-0.4, 0.4, 0.5, "holds"),
        (-0.6, 2, 0.5, "can't be told"),
        (-2, -0.6, 0.5, "fails"),
    ],
)
def test_more_favours_the_claim_however_the_table_has_the_row(system, column, metric, sign, low, high, margin, verdict):
    (finding,) = findings({("d", system, column): sorted([sign * low, sign * high])}, metrics=[metric], margin=margin)
    assert (finding.verdict, finding.weakest.score.low, finding.weakest.score.high) == (verdict, low, high)


@pytest.mark.parametrize(
    ("gain", "loss", "verdict", "decided_by"),
    [((1, 2), (-9, -1), "holds", LOSS), ((-9, 1), (-2, -1), "can't be told", GAIN), ((-9, 1), (1, 2), "fails", LOSS)],
)
def test_a_claim_is_as_good_as_its_worst_rival_and_metric(gain, loss, verdict, decided_by):
    rows = {("d", "ours", "gain_minus_a"): (8, 9), ("d", "ours", "loss_minus_a"): (-9, -8)}
    rows |= {("d", "ours", "gain_minus_b"): gain, ("d", "ours", "loss_minus_b"): loss}
    (finding,) = findings(rows, ["a", "b"], [GAIN, LOSS])
    assert (finding.verdict, finding.weakest.metric, finding.weakest.rival.name) == (verdict, decided_by, "b")


def test_a_claim_is_not_judged_on_a_part_of_its_figures():
    assert findings({("d", "ours", "gain_minus_a"): (1, 2)}, metrics=[GAIN, LOSS]) == []
    assert findings({("d", "ours", "gain_minus_a"): (1, 2)}, rivals=["a", "undeclared"]) == []


def test_without_a_paired_row_the_two_systems_own_intervals_are_used():
    (finding,) = findings({("d", "ours", "loss"): (47, 53), ("d", "a", "loss"): (56, 64)}, metrics=[LOSS])
    effect = finding.weakest
    assert (effect.score.value, effect.score.low, effect.score.high, effect.paired) == (10, 5, 15, False)


def test_a_claim_is_judged_on_each_of_its_data_sets_and_no_other():
    rows = {(dataset, "ours", "gain"): (1, 2) for dataset in ("d", "e", "d_dev")}
    assert [finding.task.dataset for finding in findings(rows, rivals=[], datasets=["d", "e"])] == ["d", "e"]
