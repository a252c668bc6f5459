"""What the table's intervals say of each claim. Every effect is signed so that more favours the claim."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pellucid.pipeline.declarations import Claim, Experiment, Metric, System, Task
from pellucid.pipeline.estimates import unpaired_difference
from pellucid.pipeline.statistics import PERCENT_CHANGE
from pellucid.pipeline.tables import Score

Verdict = Literal["holds", "fails", "can't be told"]
Scores = Mapping[tuple[str, str, str], Score]


@dataclass(frozen=True)
class Effect:
    """The system's lead over one rival, on one metric."""

    metric: Metric
    rival: System | None
    score: Score
    """The table's row, turned round if less favours the claim there."""
    margin: float
    in_percent: bool = False
    """Of the rival's figure, and not in the metric's own points."""
    paired: bool = True

    @property
    def verdict(self) -> Verdict:
        if self.score.low is not None and self.score.low > -self.margin:
            return "holds"
        if self.score.high is not None and self.score.high < -self.margin:
            return "fails"
        return "can't be told"

    @property
    def strength(self) -> float:
        """In widths of its own interval, so that effects in different units can be ranked."""
        width = (self.score.high or 0) - (self.score.low or 0)
        return (self.score.value + self.margin) / max(width, 0.01)


@dataclass(frozen=True)
class Finding:
    """A claim on one data set. It fails if any of its effects does, and holds only if all of them do."""

    claim: Claim
    system: System
    task: Task
    effects: Sequence[Effect]

    @property
    def weakest(self) -> Effect:
        order = ["fails", "can't be told", "holds"]
        return min(self.effects, key=lambda effect: (order.index(effect.verdict), effect.strength))

    @property
    def verdict(self) -> Verdict:
        return self.weakest.verdict

    @property
    def is_addition(self) -> bool:
        return self.system.role == "addition"


def judge(experiment: Experiment, scores: Scores) -> Iterator[Finding]:
    """A claim gets no verdict on a data set that lacks any of its figures."""
    for claim in experiment.claims:
        for task in experiment.tasks:
            entry = task.entry(claim.system)
            if entry and task.dataset in claim.datasets and claim.metrics[0] in task.metrics:
                rivals: list[System | None] = [other.system for name in claim.rivals if (other := task.entry(name))]
                found = [
                    _effect(claim, task, metric, rival, scores)
                    for rival in rivals or [None]
                    for metric in claim.metrics
                ]
                effects = [effect for effect in found if effect]
                if len(effects) == len(found) and len(rivals) == len(claim.rivals):
                    yield Finding(claim, entry.system, task, effects)


def _effect(claim: Claim, task: Task, metric: Metric, rival: System | None, scores: Scores) -> Effect | None:
    less_is_better = metric.direction == "lower"
    for cell in task.cells():
        if cell.metric != metric or cell.key not in scores or not rival or not cell.rival:
            continue
        if {cell.system.name, cell.rival.system} == {claim.system, rival.name} and cell.rival.contrast.signed:
            in_rivals_row = cell.system.name == rival.name
            score = _turned(scores[cell.key]) if in_rivals_row != less_is_better else scores[cell.key]
            return Effect(metric, rival, score, claim.margin, in_percent=cell.rival.contrast is PERCENT_CHANGE)

    lead = scores.get((task.dataset, claim.system, metric.name))
    if lead and rival:  # The first release's tables have no paired row for some of the metrics
        theirs = scores.get((task.dataset, rival.name, metric.name))
        lead = Score(*lead.key, *unpaired_difference(lead, theirs), lead.n, lead.seeds) if theirs else None
    if lead is None:
        return None
    return Effect(metric, rival, _turned(lead) if less_is_better else lead, claim.margin, paired=rival is None)


def _turned(score: Score) -> Score:
    low, high = (None if end is None else -end for end in (score.high, score.low))
    return Score(*score.key, -score.value, low, high, score.n, score.seeds, score.sd)
