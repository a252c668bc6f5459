"""`pellucid ui`: bring the store up to date with the results on disk, then serve MLflow's pages on loopback."""

import os
import subprocess
import sys
from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.pipeline.runs import Run
from pellucid.pipeline.tracking import log_runs, tracking_uri


def open_ui(port: int) -> None:
    # A clone that has only run `dvc pull` has results and no store.
    runs = [run for path in sorted(Path().glob("results/*/*/runs.jsonl")) for run in read_jsonl(path, Run)]
    added = log_runs(runs)
    print(f"The results in {Path.cwd()} hold {len(runs)} runs, {added} of them new to MLflow.", flush=True)
    uri = tracking_uri()
    if uri.startswith(("http:", "https:", "databricks")):
        print("Open the server that MLFLOW_TRACKING_URI names.")
        return
    print(f"Open http://127.0.0.1:{port}. Ctrl-C stops it.", flush=True)
    # One worker and no job runners: MLflow's defaults start a dozen processes for a single reader.
    os.environ.setdefault("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    options = ["--backend-store-uri", uri, "--host", "127.0.0.1", "--workers", "1", "--port", str(port)]
    options += ["--app-name", "pellucid"]
    command = [sys.executable, "-m", "mlflow", "server", *options]
    if sys.platform == "win32":  # There, `execv` would split a path at its spaces, and return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
