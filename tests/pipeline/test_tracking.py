import socket
from dataclasses import replace

import pytest

from pellucid.errors import SetupError
from pellucid.pipeline.outcome import Outcome, Score
from pellucid.pipeline.records import Cost, JobRecord
from pellucid.pipeline.runs import system_runs
from pellucid.pipeline.tracking import log_runs, tracking_uri
from pellucid.training.history import History, Measurement

COST = Cost("2026-01-02T03:04:05+00:00", 2.0, 100, 1, "a laptop", "abc123", False)
SCORES = [Score("toy", "baseline", "f1", 10.0, None, None, 5), Score("toy", "trained", "f1", 50.0, 40.0, 60.0, 5)]


def job(name, inputs=(), settings=None, data=None, **outcome):
    return JobRecord(name, settings or {}, "code", data or {}, list(inputs), {name: "hash"}, Outcome(**outcome), COST)


def runs(learning_rate=0.1):
    history = History([Measurement(1, "loss", 2.0), Measurement(2, "loss", 1.0)], 2)
    records = [
        job("data", data={"data/downloads/cpu/sst/train.txt": "ff"}),
        job("baselines", ["data"], scores=SCORES[:1]),
        job("train", ["data"], {"toy.training": {"rate": learning_rate}}, history=history, models={"backbone": "m@1"}),
        job("evaluate", ["train"], scores=SCORES[1:]),
    ]
    return system_runs("toy", "cpu", SCORES, records)


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


def test_a_run_has_only_what_led_to_it():
    (baseline, trained), (same_baseline, retrained) = runs(0.1), runs(0.2)
    assert set(baseline.params) == {"preset", "system", "sha256.sst"}
    assert set(trained.params) - set(baseline.params) == {"toy.training.rate", "revision.backbone"}
    assert (baseline.curves, baseline.seconds, trained.seconds) == ({}, 4, 6)
    assert baseline.key == same_baseline.key
    assert trained.key != retrained.key


def test_the_store_gets_each_run_once_and_whole(in_empty_folder):
    assert [log_runs(runs()), log_runs(runs()), log_runs(runs(0.2))] == [2, 0, 1]
    from mlflow import MlflowClient

    client = MlflowClient(tracking_uri())
    experiment = [client.get_experiment_by_name("toy").experiment_id]
    (run,) = client.search_runs(experiment, "params.`toy.training.rate` = '0.1'")
    assert run.data.metrics == {"toy/f1": 50, "toy/f1_low": 40, "toy/f1_high": 60, "train/loss": 1}
    assert [(m.step, m.value) for m in client.get_metric_history(run.info.run_id, "train/loss")] == [(1, 2), (2, 1)]
    assert (run.info.run_name, run.data.tags["mlflow.source.git.commit"]) == ("trained (cpu)", "abc123")

    client.set_terminated(run.info.run_id, "RUNNING")  # As if the logging had been cut short
    assert log_runs([replace(runs()[1], seconds=9)]) == 1
    assert len(client.search_runs(experiment)) == 3


def test_a_deleted_experiment_takes_new_runs_and_its_old_ones_stay_deleted(in_empty_folder):
    log_runs(runs())
    from mlflow import MlflowClient

    client = MlflowClient(tracking_uri())
    experiment = client.get_experiment_by_name("toy").experiment_id
    client.delete_experiment(experiment)
    assert [log_runs(runs()), log_runs(runs(0.2))] == [0, 1]
    assert [run.data.params["toy.training.rate"] for run in client.search_runs([experiment])] == ["0.2"]


def test_an_unreachable_server_is_named_and_not_replaced_by_the_local_store(in_empty_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(SetupError, match="MLFLOW_TRACKING_URI"):
            log_runs(runs())
    assert not (tmp_path / "mlflow/mlflow.db").exists()
