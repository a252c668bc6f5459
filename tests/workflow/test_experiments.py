import json
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from playwright.sync_api import expect


@pytest.mark.slow
def test_an_experiment_shows_in_dvcs_metrics_and_plots(project, retraining):
    ran = project.jobs("dvc", "exp", "run", "rcmd", "--name", "warm", "-S", "rcmd.temperature=0.5")
    assert ran == retraining
    assert project.pending() == set()

    changes = json.loads(project.run("dvc", "metrics", "diff", "--json").splitlines()[-1])
    assert {key.split(".")[1].split("_")[0] for key in changes["reports/cpu/rcmd.metrics.json"]} == {"simcse", "clrcmd"}
    assert "warm" in project.run("dvc", "exp", "list")
    project.run("dvc", "plots", "diff", "--targets", "reports/cpu/rcmd.curves.csv")
    assert all(text in project.read("dvc_plots/index.html") for text in ("dev/spearman", "HEAD", "workspace"))


@pytest.mark.slow
def test_an_experiment_in_a_temporary_copy_logs_to_the_projects_store(project):
    from mlflow import MlflowClient

    project.run("dvc", "exp", "run", "rcmd", "--temp", "--name", "warm", "-S", "rcmd.temperature=0.5")
    client = MlflowClient(f"sqlite:///{project.folder}/mlflow/mlflow.db")
    runs = client.search_runs(
        [client.get_experiment_by_name("rcmd").experiment_id], "params.`rcmd.temperature` = '0.5'"
    )
    assert {run.data.tags["dvc.experiment"] for run in runs} == {"warm"}
    assert "items" in [artifact.path for artifact in client.list_artifacts(runs[0].info.run_id)]
    assert project.pending() == set()


@contextmanager
def server(project, folder, *arguments):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *arguments, "--port", str(port)]
    started = psutil.Popen(command, cwd=folder, env=project.environment, stdin=subprocess.DEVNULL)
    try:
        for _ in range(240):
            assert started.poll() is None
            try:
                build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health").close()
                break
            except OSError:
                time.sleep(0.5)
        yield f"http://127.0.0.1:{port}"
    finally:
        for process in [*started.children(recursive=True), started]:
            process.kill()
        started.wait()


def test_two_runs_that_differ_in_one_param_compare_side_by_side_in_mlflow(project, page, tmp_path):
    from mlflow import MlflowClient

    project.set("rcmd.temperature", 0.5)
    project.snakemake()
    client = MlflowClient(f"sqlite:///{project.folder}/mlflow/mlflow.db")
    experiment = client.get_experiment_by_name("rcmd").experiment_id
    parents = [run for run in client.search_runs([experiment]) if "mlflow.parentRunId" not in run.data.tags]
    new, old = (run for run in parents if run.data.params["system"] == "clrcmd")
    logged = Counter(run.data.params["system"] for run in parents)
    assert logged == {system: 2 if system.startswith(("simcse", "clrcmd")) else 1 for system in logged}
    assert {"word_overlap", "rcmd", "aligner", "simcse_avg"} < logged.keys()
    assert {key for key, _ in new.data.params.items() ^ old.data.params.items()} == {"rcmd.temperature"}
    assert {"revision.backbone", "sha256.stsb", "sha256.sample_triplets"} <= new.data.params.keys()
    assert len(client.get_metric_history(new.info.run_id, "train/loss")) > 1

    commit = project.run("git", "rev-parse", "HEAD").strip()
    project.folder = project.folder.rename(project.folder.with_name("a new place"))
    expect.set_options(timeout=90_000)
    with server(project, project.folder / "reports/cpu", "pellucid", "ui") as address:
        page.goto(address)
        expect(page.get_by_role("link", name="clrcmd (cpu)", exact=True).first).to_be_visible()

        page.goto(f"{address}/#/experiments/{experiment}/runs/{new.info.run_id}")
        expect(page.get_by_text("results/cpu/rcmd/clrcmd/seed_13/model").first).to_be_visible()
        expect(page.get_by_text(commit[:7]).first).to_be_visible()
        page.goto(f"{address}/#/experiments/{experiment}/runs/{new.info.run_id}/artifacts/table.csv")
        expect(page.get_by_text("spearman_minus_simcse_avg").first).to_be_visible()

        runs = json.dumps([new.info.run_id, old.info.run_id])
        page.goto(f'{address}/#/compare-runs?runs={runs}&experiments=["{experiment}"]')
        row = page.get_by_role("row").filter(has_text="rcmd.temperature")
        expect(row).to_contain_text("0.05")
        assert {"0.5", "0.05"} <= set(row.inner_text().split())


@pytest.mark.slow
def test_a_server_takes_the_runs_with_their_children_and_artifacts(project, tmp_path):
    from mlflow import MlflowClient

    project.environment |= {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_DISABLE_TELEMETRY": "true"}
    options = ["--backend-store-uri", f"sqlite:///{tmp_path}/server.db", "--host", "127.0.0.1", "--workers", "1"]
    with server(project, tmp_path, "mlflow", "server", *options) as address:
        project.environment["MLFLOW_TRACKING_URI"] = address
        assert project.snakemake("--forcerun", "rcmd_track") == {"rcmd_track"}
        client = MlflowClient(address)
        found = client.search_runs([client.get_experiment_by_name("rcmd").experiment_id], "params.system = 'clrcmd'")
        parent, child = sorted(found, key=lambda run: run.info.run_name)
        assert (child.data.tags["mlflow.parentRunId"], child.data.params["seed"]) == (parent.info.run_id, "13")
        url = f"{address}/get-artifact?run_uuid={parent.info.run_id}&path=table.csv"
        with build_opener(ProxyHandler({})).open(url) as reply:
            rows = reply.read().decode().splitlines()
    assert rows[1:] == [row for row in project.read("reports/cpu/rcmd.csv").splitlines() if ",clrcmd," in row]
