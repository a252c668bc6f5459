import pytest

from pellucid.pipeline.claims import CLAIMS, Claim, judge
from pellucid.pipeline.outcome import Score


def row(low, high, dataset="d", system="ours", metric="lead"):
    return Score(dataset, system, metric, (low + high) / 2, low, high, 100)


@pytest.mark.parametrize(
    ("low", "high", "if_higher", "if_lower"),
    [
        (0.1, 2, "holds", "fails"),
        (-2, -0.1, "fails", "holds"),
        (-0.1, 9, "can't be told", "can't be told"),
        (0, 2, "can't be told", "can't be told"),
    ],
)
def test_only_an_interval_that_excludes_zero_decides(low, high, if_higher, if_lower):
    verdicts = [judge(Claim("", "ours", "lead", sign), [row(low, high)])[0].verdict for sign in (1, -1)]
    assert verdicts == [if_higher, if_lower]


def test_a_claim_over_several_rivals_is_as_good_as_its_worst():
    rows = [row(1, 2, system="a"), row(-9, 1, system="b"), row(-2, -1, system="c")]
    found = [judge(Claim("", "a|b|c", "lead"), rows[:count])[0] for count in (1, 2, 3)]
    assert [(own.verdict, own.score.system) for own in found] == [
        ("holds", "a"),
        ("can't be told", "b"),
        ("fails", "c"),
    ]


def test_dev_data_decides_nothing_and_a_mean_stands_for_its_sets():
    claim, rows = Claim("", "ours", "lead"), [row(1, 2, name) for name in ("a", "b", "a_dev", "a/unseen_dialogues")]
    assert [own.score.dataset for own in judge(claim, rows)] == ["a", "b"]
    assert [own.score.dataset for own in judge(claim, [*rows, row(1, 2, "mean")])] == ["mean"]


def test_each_encoder_is_judged_apart():
    rows = [
        row(low, 1, "mean", system, "spearman_minus_simcse_avg") for low, system in [(-1, "clrcmd"), (0.5, "x_clrcmd")]
    ]
    assert [own.verdict for own in judge(CLAIMS["rcmd"][0], rows)] == ["can't be told", "holds"]


def test_a_published_figure_stands_only_beside_its_own_benchmark():
    names = ["cbt_rebuilt/common_nouns", "cbt/named_entities", "cnn/named_entities", "sample_stories/common_nouns"]
    found = judge(CLAIMS["aoa"][2], [row(1, 2, name, "reranked", "accuracy_minus_reader") for name in names])
    assert [own.published for own in found] == ["+3.7 (73.1 against 69.4)", "+2.0 (74.0 against 72.0)", None, None]
