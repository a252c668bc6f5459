import pytest

from pellucid.pipeline.claims import Claim, judge
from pellucid.pipeline.tables import Score


def row(low, high, dataset="d", system="ours"):
    return Score(dataset, system, "lead", (low + high) / 2, low, high, 100)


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
    verdicts = [judge(Claim("", ["ours"], "lead", ["d"], sign), [row(low, high)])[0].verdict for sign in (1, -1)]
    assert verdicts == [if_higher, if_lower]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(-0.4, 0.4, "holds"), (-0.6, 2, "can't be told"), (-2, -0.6, "fails")]
)
def test_a_claim_of_being_no_worse_is_judged_against_its_margin(sign, low, high, verdict):
    (finding,) = judge(Claim("", ["ours"], "lead", ["d"], sign, margin=0.5), [row(*sorted([sign * low, sign * high]))])
    assert finding.verdict == verdict


def test_a_claim_over_several_rivals_is_as_good_as_its_worst():
    rows = [row(1, 2, system="a"), row(-9, 1, system="b"), row(-2, -1, system="c")]
    found = [judge(Claim("", [*"abc"], "lead", ["d"]), rows[:count])[0] for count in (1, 2, 3)]
    verdicts = [(finding.verdict, finding.score.system) for finding in found]
    assert verdicts == [("holds", "a"), ("can't be told", "b"), ("fails", "c")]


def test_a_claim_is_judged_on_each_of_its_data_sets_and_no_other():
    rows = [row(1, 2, name) for name in ("a", "b", "a_dev")]
    assert [finding.score.dataset for finding in judge(Claim("", ["ours"], "lead", ["a", "b"]), rows)] == ["a", "b"]
