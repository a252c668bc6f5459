"""What a paper claims, and what the table's intervals say of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pellucid.pipeline.tables import Score

Verdict = Literal["holds", "fails", "can't be told"]


@dataclass(frozen=True)
class Claim:
    text: str
    systems: Sequence[str]
    """Rows of the table. The claim must hold for all of them."""
    metric: str
    """A column that is zero if there is no effect."""
    datasets: Sequence[str]
    """It is judged on each. Dev data decides nothing, so it is never listed."""
    sign: Literal[1, -1] = 1
    """The side of zero that the paper expects."""
    margin: float = 0
    """For a claim of being no worse: how far on the other side of zero still counts as no worse."""
    published: Mapping[str, str] = field(default_factory=dict)
    """By data set. Only figures that could be checked against a source."""


@dataclass(frozen=True)
class Finding:
    claim: Claim
    score: Score
    """The row that is least in the claim's favour."""
    verdict: Verdict


def judge(claim: Claim, scores: Sequence[Score]) -> list[Finding]:
    rows = [score for score in scores if score.system in claim.systems and score.metric == claim.metric]
    by_dataset = ([score for score in rows if score.dataset == dataset] for dataset in claim.datasets)
    return [_finding(claim, scored) for scored in by_dataset if scored]


def _finding(claim: Claim, rows: Sequence[Score]) -> Finding:
    def ends(score: Score) -> list[float]:
        """Of the interval, turned so that above zero favours the claim."""
        return sorted(claim.sign * (end or 0) + claim.margin for end in (score.low, score.high))

    if refuting := [score for score in rows if ends(score)[1] < 0]:
        return Finding(claim, min(refuting, key=lambda score: claim.sign * score.value), "fails")
    weakest = min(rows, key=lambda score: ends(score)[0])
    return Finding(claim, weakest, "holds" if ends(weakest)[0] > 0 else "can't be told")
