"""MLflow: an experiment for each paper, a run for each system, and a child run for each seed.

Jobs write JSON, and only this module writes to the store, under a lock: a new SQLite store fails under parallel
writers.
"""

import os
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock

from pellucid.errors import SetupError
from pellucid.pipeline.items import excerpt
from pellucid.pipeline.runs import Run

# A queued experiment runs in a copy that DVC then deletes. DVC_ROOT is the project itself.
STORE = Path(os.environ.get("DVC_ROOT", "."), "mlflow/mlflow.db")
ARTIFACTS = STORE.with_name("artifacts")
KEY = "pellucid.key"
HAS_ARTIFACTS = "pellucid.artifacts"
_KIND = {"mlflow.experimentKind": "custom_model_development"}  # And not LLM traces
_DEFAULTS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",  # MLflow's own default waits minutes for a server that is down
}


def tracking_uri() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{STORE.resolve()}"


def log_runs(runs: Sequence[Run]) -> int:
    """Add the runs that the store lacks, and return how many those were."""
    with _store() as client:
        return sum(_log_run(client, run) for run in runs)


def log_run_with_model(run: Run, model: Path) -> str:
    """Add a new run with a copy of a saved model, and return the address that `mlflow.pyfunc.load_model` takes."""
    with _store() as client, tempfile.TemporaryDirectory(dir=STORE.parent) as folder:
        from mlflow import pyfunc

        _log_run(client, replace(run, tags=run.tags | {HAS_ARTIFACTS: "True"}))
        _point_at_artifacts()
        experiment = client.get_experiment_by_name(run.paper).experiment_id
        (logged,) = client.search_runs([experiment], f"tags.`{KEY}` = '{run.key}'")
        pyfunc.save_model(
            Path(folder, "model"),
            loader_module="pellucid.pyfunc",
            data_path=str(model.resolve()),
            pip_requirements=[f"pellucid=={version('pellucid')}"],
        )
        client.log_artifacts(logged.info.run_id, str(Path(folder, "model")), "model")
        return f"runs:/{logged.info.run_id}/model"


@contextmanager
def _store() -> Iterator[Any]:
    os.environ |= _DEFAULTS | dict(os.environ)
    from mlflow import MlflowClient  # Reads the settings above as it loads
    from mlflow.exceptions import MlflowException

    STORE.parent.mkdir(exist_ok=True)
    try:
        with FileLock(STORE.with_suffix(".lock")):
            yield MlflowClient(tracking_uri())
            _point_at_artifacts()
    except MlflowException as error:
        raise SetupError(
            f"MLflow did not take the runs: {error}\nThe results are safe. Check MLFLOW_TRACKING_URI, or unset it "
            f"to use {STORE}, and run the same command again."
        ) from error


def _log_run(client: Any, run: Run) -> bool:
    from mlflow.entities import ViewType

    experiment = client.get_experiment_by_name(run.paper)
    experiment_id = experiment.experiment_id if experiment else client.create_experiment(run.paper, tags=_KIND)
    # Deleted runs count, so that they stay deleted.
    same = client.search_runs([experiment_id], f"tags.`{KEY}` = '{run.key}'", ViewType.ALL)
    if any(earlier.info.status == "FINISHED" for earlier in same):
        return False
    if experiment and experiment.lifecycle_stage == "deleted":
        # Its name cannot be used again, and restoring it brings back its runs.
        client.restore_experiment(experiment_id)
        while restored := client.search_runs([experiment_id]):
            for earlier in restored:
                client.delete_run(earlier.info.run_id)
    for cut_short in same:
        children = client.search_runs([experiment_id], f"tags.`mlflow.parentRunId` = '{cut_short.info.run_id}'")
        for part in [*children, cut_short]:
            if part.info.lifecycle_stage == "active":
                client.delete_run(part.info.run_id)
    _create_run(client, experiment_id, run, {})
    return True


def _create_run(client: Any, experiment_id: str, run: Run, parent: dict[str, str]) -> None:
    """A run is marked as finished last of all, so that one that was cut short is logged again."""
    from mlflow.entities import Metric, Param

    job = run.last_job
    ended = int(1000 * (datetime.fromisoformat(job.started).timestamp() + job.seconds))
    tags = {KEY: run.key, "hardware": job.hardware, "uncommitted_changes": str(job.uncommitted_changes)}
    # MLflow shows a commit only beside the name and type of a source.
    tags |= {"mlflow.source.name": run.paper, "mlflow.source.type": "LOCAL", **run.tags, **parent}
    tags |= {"mlflow.source.git.commit": job.commit} if job.commit else {}
    tags |= {"mlflow.note.content": run.description, HAS_ARTIFACTS: "True"} if run.description else {}
    name = run.name or (f"{run.system} ({run.params['preset']})" if "preset" in run.params else run.system)
    run_id = client.create_run(experiment_id, ended - int(1000 * run.seconds), tags, name).info.run_id
    metrics = [Metric(metric, value, ended, 0) for metric, value in run.metrics.items()]
    metrics += [Metric(curve, value, ended, step) for curve, points in run.curves.items() for step, value in points]
    client.log_batch(run_id, metrics, [Param(key, value) for key, value in run.params.items()])

    items = {f"items/{Path(path).name}": excerpt(Path(path), headers) for path, headers in run.items.items()}
    for path, text in (run.texts | items).items():
        if os.environ.get("MLFLOW_TRACKING_URI"):
            client.log_text(run_id, text, path)
        else:
            (file := ARTIFACTS / run_id / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
    for child in run.children:
        _create_run(client, experiment_id, child, {"mlflow.parentRunId": run_id})
    client.set_terminated(run_id, end_time=ended)


def _point_at_artifacts() -> None:
    """MLflow keeps an absolute path for each run's artifacts, and has no call to change it when the project moves."""
    if not os.environ.get("MLFLOW_TRACKING_URI") and STORE.exists():
        with closing(sqlite3.connect(STORE, timeout=60)) as store, store:
            store.execute(
                "UPDATE runs SET artifact_uri = ? || run_uuid "
                "WHERE run_uuid IN (SELECT run_uuid FROM tags WHERE key = ?)",
                (f"{ARTIFACTS.resolve().as_uri()}/", HAS_ARTIFACTS),
            )
