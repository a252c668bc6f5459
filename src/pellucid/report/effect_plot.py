"""Where each effect and its interval lie in the plot on the report's first screen. The template draws them."""

from collections.abc import Sequence
from dataclasses import dataclass

from pellucid.pipeline.captions import in_sentence
from pellucid.pipeline.claims import Finding
from pellucid.report.tables import Figure
from pellucid.report.verdicts import comparison, effect_figure, place

EDGE = 5
"""In percent of the plot's width, what is kept clear on each side."""


@dataclass(frozen=True)
class Bar:
    finding: Finding
    label: str
    description: str
    figure: Figure
    low: float
    value: float
    high: float
    zero: float
    margin: float
    """These five are places, in percent of the plot's width."""


def bars(group: Sequence[Finding]) -> list[Bar]:
    """Of one claim, on one scale. Each data set shows its effect that is least in the claim's favour."""
    scores = [finding.weakest.score for finding in group]
    margin = group[0].claim.margin
    ends = [0, -2 * margin, *(end or 0 for score in scores for end in (score.low, score.value, score.high))]
    least, width = min(ends), (max(ends) - min(ends)) or 1
    drawn = []
    for finding, score in zip(group, scores, strict=True):
        effect = finding.weakest
        compared = in_sentence(comparison(effect, finding))
        values = (score.low or 0, score.value, score.high or 0, 0, -margin)
        places = (round(EDGE + (100 - 2 * EDGE) * (value - least) / width, 1) for value in values)
        label = _short_place(finding, group)
        if finding.effects[1:]:
            label += f": {compared}"
        elif not effect.paired:
            label += " †"
        drawn.append(Bar(finding, label, f"{place(finding, group)}: {compared}", effect_figure(effect), *places))
    return drawn


def _short_place(finding: Finding, group: Sequence[Finding]) -> str:
    """To fit one line, it loses a first word that all the claim's data sets share, such as their benchmark's name."""
    label, titles = place(finding, group).replace(" with ", ", "), {other.task.data.title for other in group}
    if len(titles) > 1 and len({title.rpartition(" ")[0] for title in titles}) == 1:
        label = label.removeprefix(finding.task.data.title.rpartition(" ")[0]).lstrip()
    return label[0].upper() + label[1:]
