import socket
from dataclasses import replace
from pathlib import Path

import pytest

from pellucid.errors import SetupError
from pellucid.pipeline.records import Cost
from pellucid.pipeline.runs import Run
from pellucid.pipeline.tracking import log_runs, tracking_uri

COST = Cost("2026-01-02T03:04:05+00:00", 2.0, 100, 1, "a laptop", "abc123", False)


def runs(learning_rate=0.1):
    Path("items.csv").write_text("id,input,gold,baseline,trained\n0,a text,x,y,x\n1,another,y,y,\n")
    baseline = Run("baseline", "toy", "baseline", {"preset": "cpu"}, {"toy/f1": 10}, {}, 1, COST)
    params, curves = {"toy.training.rate": str(learning_rate)}, {"train/loss": [(1, 2.0), (2, 1.0)]}
    trained = Run(
        f"at {learning_rate}", "toy", "trained", params, {"toy/f1": 50}, curves, 6, COST, name="trained (cpu)"
    )
    trained = replace(trained, description="About it.", texts={"table.csv": "rows"}, items={"items.csv": ["trained"]})
    return [baseline, replace(trained, children=[replace(trained, key=f"{trained.key}/13", params={"seed": "13"})])]


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


def test_the_store_gets_each_run_once_and_whole(in_empty_folder):
    assert [log_runs(runs()), log_runs(runs()), log_runs(runs(0.2))] == [2, 0, 1]
    from mlflow import MlflowClient

    client = MlflowClient(tracking_uri())
    experiment = [client.get_experiment_by_name("toy").experiment_id]
    (run,) = client.search_runs(experiment, "params.`toy.training.rate` = '0.1'")
    assert run.data.metrics == {"toy/f1": 50, "train/loss": 1}
    assert [(m.step, m.value) for m in client.get_metric_history(run.info.run_id, "train/loss")] == [(1, 2), (2, 1)]
    assert (run.info.run_name, run.data.tags["mlflow.source.git.commit"]) == ("trained (cpu)", "abc123")

    (child,) = client.search_runs(experiment, f"tags.`mlflow.parentRunId` = '{run.info.run_id}'")
    assert child.data.params == {"seed": "13"}

    client.set_terminated(run.info.run_id, "RUNNING")  # As if the logging had been cut short
    assert log_runs([replace(runs()[1], seconds=9)]) == 1
    assert len(client.search_runs(experiment)) == 5


def test_a_runs_artifacts_open_after_the_project_moves(in_empty_folder, tmp_path, monkeypatch):
    (first := tmp_path / "first").mkdir()
    monkeypatch.chdir(first)
    log_runs(runs())
    monkeypatch.chdir(first.rename(tmp_path / "a new place"))
    assert log_runs([]) == 0
    from mlflow import MlflowClient

    client = MlflowClient(tracking_uri())
    (run,) = client.search_runs([client.get_experiment_by_name("toy").experiment_id], "params.seed = '13'")
    items = Path(client.download_artifacts(run.info.run_id, "items/items.csv", str(tmp_path)))
    assert items.read_text().splitlines() == ["id,input,gold,trained", "0,a text,x,x"]


def test_a_deleted_experiment_takes_new_runs_and_its_old_ones_stay_deleted(in_empty_folder):
    log_runs(runs())
    from mlflow import MlflowClient

    client = MlflowClient(tracking_uri())
    experiment = client.get_experiment_by_name("toy").experiment_id
    client.delete_experiment(experiment)
    assert [log_runs(runs()), log_runs(runs(0.2))] == [0, 1]
    assert {run.data.tags["pellucid.key"] for run in client.search_runs([experiment])} == {"at 0.2", "at 0.2/13"}


def test_an_unreachable_server_is_named_and_not_replaced_by_the_local_store(in_empty_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(SetupError, match="MLFLOW_TRACKING_URI"):
            log_runs(runs())
    assert not (tmp_path / "mlflow/mlflow.db").exists()
