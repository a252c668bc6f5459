"""One paper's finished run: its declarations, joined with the figures in its table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pellucid.files import read_json
from pellucid.pipeline.claims import Finding, Scores, judge
from pellucid.pipeline.declarations import Cell, Experiment, Task
from pellucid.pipeline.records import Cost
from pellucid.pipeline.schema import Setup, declare
from pellucid.pipeline.tables import Score, read_scores


@dataclass(frozen=True)
class RunRecord:
    """The part of `<paper>.run.json` that the report shows."""

    jobs: dict[str, Cost]
    params: dict[str, Any] | None = None
    """The first release did not record them."""


@dataclass(frozen=True)
class Results:
    setup: Setup[Any]
    experiment: Experiment
    scores: Scores
    record: RunRecord

    @classmethod
    def read(cls, described: Mapping[str, Any], table: Path, record: Path) -> Self:
        setup, experiment = declare(described)
        scores = {score.key: score for score in read_scores(table)}
        for cell in experiment.cells():
            if cell.key in scores and scores[cell.key].seeds is None:  # The first release did not count them
                scores[cell.key] = replace(scores[cell.key], seeds=min(len(cell.seeds), 1))
        return cls(setup, experiment, scores, read_json(record, RunRecord))

    def tasks(self, name: str) -> list[Task]:
        return [task for task in self.experiment.tasks if task.name == name]

    def figures(self, task: Task) -> list[tuple[Cell, Score]]:
        return [(cell, self.scores[cell.key]) for cell in task.cells() if cell.key in self.scores]

    def findings(self) -> list[Finding]:
        return list(judge(self.experiment, self.scores))
