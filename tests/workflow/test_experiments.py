import json
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import psutil
from playwright.sync_api import expect


def test_an_experiment_shows_in_dvcs_metrics_and_plots(project, retraining):
    ran = project.jobs("dvc", "exp", "run", "rcmd", "--name", "warm", "-S", "rcmd.temperature=0.5")
    assert ran == retraining
    assert project.pending() == set()

    changes = json.loads(project.run("dvc", "metrics", "diff", "--json").splitlines()[-1])
    assert {key.split(".")[1].split("_")[0] for key in changes["reports/cpu/rcmd.metrics.json"]} == {"simcse", "clrcmd"}
    assert "warm" in project.run("dvc", "exp", "list")
    project.run("dvc", "plots", "diff", "--targets", "reports/cpu/rcmd.curves.csv")
    assert all(text in project.read("dvc_plots/index.html") for text in ("train/dev_spearman", "HEAD", "workspace"))


def test_an_experiment_in_a_temporary_copy_logs_to_the_projects_store(project):
    from mlflow import MlflowClient

    project.run("dvc", "exp", "run", "rcmd", "--temp", "-S", "rcmd.temperature=0.5")
    client = MlflowClient(f"sqlite:///{project.folder}/mlflow/mlflow.db")
    assert client.search_runs(
        [client.get_experiment_by_name("rcmd").experiment_id], "params.`rcmd.temperature` = '0.5'"
    )
    assert project.pending() == set()


@contextmanager
def mlflow_ui(project):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "pellucid", "ui", "--port", str(port)]
    server = psutil.Popen(command, cwd=project.folder, env=project.environment, stdin=subprocess.DEVNULL)
    try:
        for _ in range(240):
            assert server.poll() is None
            try:
                build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health").close()
                break
            except OSError:
                time.sleep(0.5)
        yield f"http://127.0.0.1:{port}"
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()


def test_two_runs_that_differ_in_one_param_compare_side_by_side_in_mlflow(project, page, tmp_path):
    from mlflow import MlflowClient

    project.set("rcmd.temperature", 0.5)
    project.snakemake()
    client = MlflowClient(f"sqlite:///{project.folder}/mlflow/mlflow.db")
    experiment = client.get_experiment_by_name("rcmd").experiment_id
    new, old = client.search_runs([experiment], "params.system = 'clrcmd'")
    logged = Counter(run.data.params["system"] for run in client.search_runs([experiment]))
    assert logged == {system: 2 if system.startswith(("simcse", "clrcmd")) else 1 for system in logged}
    assert {"word_overlap", "rcmd", "aligner", "simcse_avg"} < logged.keys()
    assert {key for key, _ in new.data.params.items() ^ old.data.params.items()} == {"rcmd.temperature"}
    assert new.data.tags["mlflow.source.git.commit"] == project.run("git", "rev-parse", "HEAD").strip()
    assert {"revision.backbone", "sha256.stsb", "sha256.sample_triplets"} <= new.data.params.keys()
    assert len(client.get_metric_history(new.info.run_id, "clrcmd/train/loss")) > 1

    with mlflow_ui(project) as address:
        runs = json.dumps([new.info.run_id, old.info.run_id])
        page.goto(f'{address}/#/compare-runs?runs={runs}&experiments=["{experiment}"]')
        row = page.get_by_role("row").filter(has_text="rcmd.temperature")
        expect(row).to_contain_text("0.05", timeout=90_000)
        assert {"0.5", "0.05"} <= set(row.inner_text().split())
        row.scroll_into_view_if_needed()
        page.screenshot(path=tmp_path / "compare.png")
