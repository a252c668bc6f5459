"""What users stored with the first release still opens, whole."""

import csv
import json

import pytest
from pydantic_core import to_jsonable_python

import pellucid
from pellucid.experiments.params import Params
from pellucid.files import read_json, read_jsonl
from pellucid.pipeline.nesting import flatten
from pellucid.pipeline.params import PRESETS, load_params
from pellucid.pipeline.records import JobRecord
from pellucid.pipeline.runs import Run
from pellucid.pipeline.schema import declare
from pellucid.pipeline.tables import read_scores
from pellucid.pipeline.tracking import log_runs, tracking_uri


def leaves(value):
    """Every text and number in it, by its path."""
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return flatten({str(key): leaves(part) for key, part in parts})
    return value


@pytest.mark.parametrize("verb", ["classify", "compare", "attribute", "answer"])
def test_a_saved_model_gives_the_result_that_it_gave(release, monkeypatch, verb):
    monkeypatch.chdir(release / "project")
    said = json.loads((release / "models/results.json").read_text())[verb]
    model = getattr(pellucid, said["class"]).load(f"../models/{verb}")
    expected, found = leaves(said["result"]), leaves(to_jsonable_python(getattr(model, verb)(*said["arguments"])))
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-3)


def test_a_file_of_vectors_fits_its_model(release):
    generator = pellucid.FocusGenerator.load(release / "models/attribute")
    saved = generator.vectors
    generator.load_vectors(release / "models/vectors.safetensors")
    assert generator.vectors is not saved
    assert generator.vectors.bias.equal(saved.bias)


@pytest.mark.parametrize("preset", PRESETS)
def test_its_params_declare_every_experiment_with_the_seeds_that_they_meant(release, preset):
    setups = load_params(release / "params.yaml", Params, {"preset": preset}).setups()
    experiments = {paper: declare(setup.model_dump(mode="json"))[1] for paper, setup in setups.items()}
    seeds = {(paper, cell.system.name): cell.seeds for paper in setups for cell in experiments[paper].cells()}
    assert seeds["selfexplain", "k10"] == ([13, 14, 15] if preset == "paper" else [13])
    assert seeds["selfexplain", "lil"] == seeds["aoa", "ensemble"] == seeds["rcmd", "clrcmd"] == [13]


def test_every_row_of_its_published_tables_is_still_declared(release):
    for paper, setup in load_params(release / "params.yaml", Params).setups().items():
        declared = {cell.key for cell in declare(setup.model_dump(mode="json"))[1].cells()}
        assert {score.key for score in read_scores(release / f"tables/{paper}.csv")} <= declared


def test_its_table_and_its_records_are_read(release):
    path = release / "project/reports/cpu/rcmd.csv"
    written = list(csv.DictReader(path.read_text().splitlines()))
    assert [(score.key, score.value, score.seeds) for score in read_scores(path)] == [
        ((row["dataset"], row["system"], row["metric"]), float(row["value"]), None) for row in written
    ]
    record = read_json(release / "project/results/cpu/rcmd/jobs/clrcmd/train.json", JobRecord)
    assert (record.settings["rcmd.temperature"], record.outcome.history.measurements[0].metric) == (0.05, "loss")


def test_its_store_keeps_its_runs_and_an_empty_store_is_filled_with_the_same(release, monkeypatch):
    from mlflow import MlflowClient

    def stored():
        client = MlflowClient(tracking_uri())
        runs = client.search_runs([client.get_experiment_by_name("rcmd").experiment_id])
        return {run.info.run_name: (run.data.params, run.data.metrics) for run in runs}

    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    monkeypatch.chdir(release / "project")
    before, runs = stored(), read_jsonl(release / "project/results/cpu/rcmd/runs.jsonl", Run)
    assert "clrcmd (cpu)" in before
    assert (log_runs(runs), stored()) == (0, before)
    monkeypatch.chdir(release)
    assert (log_runs(runs), stored()) == (len(before), before)
