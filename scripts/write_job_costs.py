"""Write the table that a run's forecast is made from: `python scripts/write_job_costs.py`.

The `sample` and `cpu` rows are renewed from whatever jobs have run in this folder, so use a machine of the kind that
the forecast names. The `paper` rows come from the benchmarks `paper_jobs` and `full_size`.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from pellucid.files import read_json
from pellucid.pipeline.forecast import COSTS, disk_mb
from pellucid.pipeline.records import JobRecord
from pellucid.pipeline.tables import write_csv

Row = tuple[str, float, float, float]
"""A pattern of job names, their seconds, their megabytes on disk, and their gigabytes of GPU memory."""

SHARDS = 8
CLASSIFIED = {"sst2_glue": 67_349, "sst5": 8544, "subj": 8000, "trec*": 4952}
"""Each set's training rows. The benchmark scales SelfExplain's rate to the first."""
WEIGHTS_MB = {"roberta": 500, "bert": 440, "personachat_full": 1460, "cnn_dailymail_full": 560, "reader": 200}


def from_records(preset: str) -> Iterator[Row]:
    alike = defaultdict(list)
    for path in sorted(Path("results", preset).glob("*/jobs/**/*.json")):
        record = read_json(path, JobRecord)
        alike[path.parts[2] + "/" + re.sub(r"\b(seed|shard)_\d+", r"\1_*", record.name)].append(record)
    for pattern, records in alike.items():
        seconds = fmean(record.cost.seconds * record.cost.threads for record in records)
        yield pattern, seconds, fmean(map(disk_mb, records)), 0


def benchmark(name: str) -> dict[str, dict[str, float]]:
    figures = defaultdict(dict)
    with Path(f"reports/benchmarks/{name}.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            figures[row["work"]][row["metric"]] = float(row["value"])
    return figures


def from_benchmarks() -> Iterator[Row]:
    for name, figures in benchmark("full_size").items():
        yield name, figures["seconds"], figures["disk_mb"], 0
        if name.endswith("/language_models"):  # Each finished reader holds a copy
            yield name.replace("language_models", "*/assemble"), 60, figures["disk_mb"], 0

    timed = benchmark("paper_jobs")

    def like(work: str, pattern: str, times: float = 1, weights: str = "") -> Row:
        figures = timed[work]
        return pattern, 3600 * times * figures["hours"], WEIGHTS_MB.get(weights, 0), figures["gpu_memory_gb"]

    for dataset, rows in CLASSIFIED.items():
        share = rows / CLASSIFIED["sst2_glue"]
        yield like("selfexplain/sst2_glue/plain", f"selfexplain/{dataset}/*/plain", share)
        yield like("selfexplain/sst2_glue/train", f"selfexplain/{dataset}/*/train", share, "roberta")
    yield like("selfexplain/sst2_glue/plain", "selfexplain/sst2_glue/*/fresh", 3 / 5)  # Three epochs, and not five
    yield like("rcmd/train", "rcmd/*/train", weights="bert")
    for dataset in ("personachat_full", "cnn_dailymail_full"):
        folder = f"focus/{dataset}"
        yield like(f"{folder}/fine_tune", f"{folder}/*/fine_tune", weights=dataset)
        yield like(f"{folder}/fine_tune", f"{folder}/*/keywords", weights=dataset)
        yield like(f"{folder}/attribute", f"{folder}/*/attribute", 1 / SHARDS)
        yield like(f"{folder}/train", f"{folder}/*/train")
        yield like(f"{folder}/predict", f"{folder}/*/predict")
        yield like(f"{folder}/predict", f"{folder}/dial", 12)  # Two methods, at six strengths
    for dataset in ("cbt", "cnn"):
        yield like(f"aoa/{dataset}/train", f"aoa/{dataset}/*/train", weights="reader")


def main() -> None:
    with COSTS.open(newline="") as file:
        header, *rows = csv.reader(file)
    table = {(preset, pattern): costs for preset, pattern, *costs in rows if preset != "paper"}
    for preset, found in {
        "sample": from_records("sample"),
        "cpu": from_records("cpu"),
        "paper": from_benchmarks(),
    }.items():
        table |= {(preset, pattern): [f"{cost:.0f}" for cost in costs] for pattern, *costs in found}
    write_csv(COSTS, header, [[*key, *table[key]] for key in sorted(table)])


if __name__ == "__main__":
    main()
