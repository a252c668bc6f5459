import json
import socket
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

RCMD = ("snakemake", "rcmd", "--cores", "8")
MODEL = "results/cpu/rcmd/clrcmd/seed_13/model/pellucid.json"
CHECKPOINT = ".snakemake/checkpoints/*/*/*/training.safetensors"


@pytest.mark.parametrize("devices", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_killed_training_resumes_and_ends_with_the_same_weights(project, devices):
    train, before = ("snakemake", MODEL, "--cores", "8", "--force"), project.read(MODEL)
    project.set("devices", devices)
    project.set("rcmd.training.epochs", 6)
    project.run(*train)
    whole = project.read(MODEL)
    assert whole != before

    project.kill_at(CHECKPOINT, *train)
    killed = datetime.now(UTC)
    assert "resuming after step" in project.run(*train[:-1])
    cost = json.loads(project.read("results/cpu/rcmd/jobs/clrcmd/seed_13/train.json"))["cost"]
    assert datetime.fromisoformat(cost["started"]) < killed
    assert project.read(MODEL) == whole
    assert not [*project.folder.glob(CHECKPOINT), *project.folder.glob("results/**/.partial-*")]


def test_killed_leave_one_out_resumes_and_any_number_of_shards_gives_the_same_scores(project, tiny_t5):
    folder = "results/cpu/focus/sample_dialogues/seed_13"
    highlight = ("snakemake", f"{folder}/highlights.jsonl", "--cores", "8")
    for key, value in {"backbone": str(tiny_t5), "train_size": 120, "dev_contexts": 2}.items():
        project.set(f"focus.{key}", value)
    project.set("shards", 1)
    project.kill_at(".snakemake/checkpoints/*/*/*/0.jsonl", *highlight)
    assert "leave-one-out: resuming after" in project.run(*highlight)
    resumed = project.read(f"{folder}/attributions/0.jsonl")

    project.set("shards", 3)
    project.run(*highlight)
    shards = [project.read(f"{folder}/attributions/{shard}.jsonl") for shard in range(3)]
    assert all(shards)
    assert "".join(shards) == resumed


def runs_in_store(project):
    with closing(sqlite3.connect(project.folder / "mlflow/mlflow.db")) as store:
        return store.execute("select count(*) from runs").fetchone()[0]


def test_an_unreachable_mlflow_server_loses_no_result(project):
    table, runs = project.read("reports/cpu/rcmd.csv"), runs_in_store(project)
    project.set("resamples", 120)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        project.environment["MLFLOW_TRACKING_URI"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "The results are safe" in project.run(*RCMD, fails=True)
    assert project.read("reports/cpu/rcmd.csv") != table

    del project.environment["MLFLOW_TRACKING_URI"]
    assert project.snakemake() == {"rcmd_track"}
    assert runs_in_store(project) > runs


def test_a_moved_checkout_has_nothing_to_do_and_keeps_its_store(project):
    runs = runs_in_store(project)
    project.folder = project.folder.rename(project.folder.with_name("a new place"))
    assert project.pending() == set()
    assert project.snakemake("--forcerun", "rcmd_examples", "rcmd_track") == {"rcmd_examples", "rcmd_track"}
    assert runs_in_store(project) == runs
