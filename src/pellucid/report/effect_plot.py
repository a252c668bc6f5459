"""Where each effect and its interval lie in the plot on the report's first screen. The template draws them."""

from collections.abc import Sequence
from dataclasses import dataclass

from pellucid.pipeline.captions import in_sentence
from pellucid.pipeline.claims import Finding
from pellucid.report.tables import Figure
from pellucid.report.verdicts import comparison, effect_figure, place

ZERO, REACH = 50, 45
"""In percent of the plot's width: where zero is, and how far from it a claim's farthest end lies."""


@dataclass(frozen=True)
class Bar:
    finding: Finding
    label: str
    description: str
    figure: Figure
    low: float
    value: float
    high: float
    margin: float
    """These four are places, in percent of the plot's width."""


def bars(group: Sequence[Finding]) -> list[Bar]:
    """Of one claim, on one scale. Each data set shows its effect that is least in the claim's favour."""
    scores = [finding.weakest.score for finding in group]
    ends = [abs(end or 0) for score in scores for end in (score.low, score.value, score.high)]
    farthest = max([*ends, 2 * group[0].claim.margin]) or 1
    drawn = []
    for finding, score in zip(group, scores, strict=True):
        effect, label = finding.weakest, place(finding, group)
        description = f"{label}: {in_sentence(comparison(effect))}"
        values = (score.low or 0, score.value, score.high or 0, -effect.margin)
        places = (round(ZERO + REACH * value / farthest, 1) for value in values)
        drawn.append(
            Bar(finding, description if finding.effects[1:] else label, description, effect_figure(effect), *places)
        )
    return drawn
