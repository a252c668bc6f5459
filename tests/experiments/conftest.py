"""The real declarations, scored on files that a test writes where they say."""

from pathlib import Path

import pytest
from pydantic_core import to_json

from pellucid.experiments.params import Params
from pellucid.files import write_jsonl
from pellucid.pipeline.params import load_params
from pellucid.pipeline.predictions import Predictions
from pellucid.pipeline.schema import declare
from pellucid.pipeline.scoring import Scorer


class Declared:
    def __init__(self, params, paper):
        self.setup, self.experiment = declare(params.setups()[paper].model_dump(mode="json"))
        self.systems = {
            (entry.system.name, entry.system.dataset): entry.system
            for task in self.experiment.tasks
            for entry in task.entries
        }

    def task(self, name, dataset):
        return next(task for task in self.experiment.tasks if (task.name, task.dataset) == (name, dataset))

    def path(self, name):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        return Path(name)

    def write(self, task, items, **systems):
        """Each system has a list of predictions for each of its seeds: plain outputs, or whole `Predictions`."""
        write_jsonl(self.path(task.source), items)
        for name, by_seed in systems.items():
            entry = task.entry(name)
            for seed, given in zip(entry.system.parts, by_seed, strict=True):
                rows = (given if isinstance(given, Predictions) else Predictions.of("", given)).rows
                with self.path(entry.file.format(seed=seed)).open("ab") as file:
                    file.write(to_json(Predictions(entry.key or name, rows)) + b"\n")

    def table(self, task, *systems):
        """The rows that need no other system than these, by their names for the system and the metric."""
        scorer = Scorer(200, 0)
        cells = [cell for cell in task.cells() if {cell.system.name, (cell.other or cell.system).name} <= set(systems)]
        return {cell.key[1:]: found.score(cell.key) for cell in cells if (found := scorer.estimate(cell))}


@pytest.fixture
def declared(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def declared(paper, group=None, **shared):
        overrides = {"preset": "cpu", "extra_seeds": [], **shared, paper: group or {}}
        return Declared(load_params(root / "params.yaml", Params, overrides), paper)

    return declared
