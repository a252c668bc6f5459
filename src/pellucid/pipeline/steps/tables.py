"""Score a paper's systems, and write all that is made from the scores: its table, items, metrics, curves and runs."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pellucid.display.progress import track
from pellucid.files import write_json, write_jsonl
from pellucid.pipeline.estimate_files import write_estimates
from pellucid.pipeline.items import name_items_files, write_items
from pellucid.pipeline.records import lineage, read_records
from pellucid.pipeline.runs import curves_of
from pellucid.pipeline.schema import declare
from pellucid.pipeline.scoring import Scorer
from pellucid.pipeline.system_runs import RunBuilder, corpus_hashes
from pellucid.pipeline.tables import format_scores, read_scores, write_csv


def run(
    *,
    setup: dict[str, Any],
    needed: list[Path],
    table: Path,
    metrics: Path,
    curves: Path,
    costs: Path,
    runs: Path,
    estimates: Path,
    items_files: list[Path],
) -> None:
    """`needed` is only there for Snakemake. The declarations say which file is which."""
    checked, experiment = declare(setup)
    scorer = Scorer(checked.shared.resamples, checked.shared.data_seed)
    datasets = list(dict.fromkeys(task.dataset for task in experiment.tasks))
    cells = sorted(experiment.cells(), key=lambda cell: datasets.index(cell.task.dataset))
    estimated = {cell: found for cell in track(cells, "scoring") if (found := scorer.estimate(cell))}
    text = format_scores(found.score(cell.key) for cell, found in estimated.items())
    table.write_text(text, encoding="utf-8")
    write_estimates(estimates, estimated, text)

    nested: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for score in read_scores(table):  # As rounded, so that every view shows the same figures
        nested[score.dataset][score.system][score.metric] = score.value
    write_json(metrics, nested)

    files = zip(name_items_files(experiment.tasks, checked.folder).items(), items_files, strict=True)
    written = {task: (name, write_items(staged, scorer, task)) for (task, name), staged in files}
    makers = read_records(Path(checked.folder).glob("jobs/**/*.json"))
    write_jsonl(runs, RunBuilder(checked.paper, checked.shared, scorer, estimated, makers, written).runs())

    jobs = lineage(experiment.files(), makers)
    named = curves_of({job.name: job.outcome.history for job in jobs if job.outcome.history}, last_stage="")
    points = [(name, step, f"{value:.4f}") for name, curve in named.items() for step, value in curve]
    write_csv(curves, ["curve", "step", "value"], points)
    origins = sorted({model for job in jobs for model in job.outcome.models.items()})
    models: dict[str, str] = {}
    for role, origin in origins:
        models[f"{role}_{sum(key.startswith(role) for key in models) + 1}" if role in models else role] = origin
    write_json(
        costs,
        {
            "preset": checked.shared.preset,
            "params": setup["shared"] | {checked.paper: setup["params"]},
            "models": models,
            "sha256": corpus_hashes(jobs),
            "jobs": {job.name: {**asdict(job.cost), **job.outcome.notes} for job in jobs},
        },
    )
