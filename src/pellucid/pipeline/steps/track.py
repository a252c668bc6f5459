"""Log a paper's runs to MLflow."""

from pathlib import Path

from pellucid.files import read_jsonl, write_json
from pellucid.pipeline.runs import Run
from pellucid.pipeline.tracking import log_runs


def run(*, runs: Path, tracked: Path) -> None:
    systems = read_jsonl(runs, Run)
    log_runs(systems)
    write_json(tracked, {system.name: system.key for system in systems})
