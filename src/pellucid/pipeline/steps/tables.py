"""Gather a paper's job records into its table, and make DVC's metrics and MLflow's runs from that table."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

from pellucid.files import read_json, write_json, write_jsonl
from pellucid.pipeline.records import JobRecord
from pellucid.pipeline.runs import corpus_hashes, system_runs
from pellucid.pipeline.tables import read_scores, write_csv, write_scores


def run(
    *,
    paper: str,
    preset: str,
    jobs: list[Path],
    table: Path,
    metrics: Path,
    curves: Path,
    costs: Path,
    runs: Path,
) -> None:
    records = [read_json(path, JobRecord) for path in jobs]
    scores = [score for record in records for score in record.outcome.scores]
    datasets = list(dict.fromkeys(score.dataset for score in scores))
    write_scores(table, sorted(scores, key=lambda score: datasets.index(score.dataset)))
    scores = read_scores(table)  # As rounded, so that every view shows the same figures

    nested: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for score in scores:
        nested[score.dataset][score.system][score.metric] = score.value
    write_json(metrics, nested)
    write_jsonl(runs, system_runs(paper, preset, scores, records))

    points = [
        (f"{record.name}/{point.metric}", point.step, f"{point.value:.4f}")
        for record in records
        if record.outcome.history
        for point in record.outcome.history.measurements
    ]
    write_csv(curves, ["curve", "step", "value"], points)
    write_json(
        costs,
        {
            "preset": preset,
            "models": {role: origin for record in records for role, origin in record.outcome.models.items()},
            "sha256": corpus_hashes(records),
            "jobs": {record.name: {**asdict(record.cost), **record.outcome.notes} for record in records},
        },
    )
