"""Write the table that a run's forecast is made from: `python scripts/write_job_costs.py`.

The `cpu` rows take their seconds from the records in `reports/cpu`. Then they and the `sample` rows are renewed from
whatever jobs have run in this folder. Time both presets on like machines, since one's pace is used to forecast the
other. The `paper` rows are the benchmark `full_size` for the data steps. Its GPU jobs have never been timed, so their
rows are arithmetic.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean

from pellucid.experiments.params import Params
from pellucid.files import read_json
from pellucid.pipeline.forecast import COSTS, disk_mb
from pellucid.pipeline.params import load_params
from pellucid.pipeline.records import JobRecord
from pellucid.pipeline.tables import write_csv
from pellucid.report.results import RunRecord
from pellucid.training.settings import TrainingSettings

Row = tuple[str, float, float]
"""A pattern of job names, their seconds, and their megabytes on disk."""

OPERATIONS_A_SECOND, STEP_SECONDS, RECURRENT_STEP_SECONDS = 100e12, 0.04, 0.1
"""What a GPU is assumed to sustain in bfloat16, and the least that it is assumed to take for a step of training."""
BASE_WEIGHTS = 85e6
"""Those of BERT-base or RoBERTa-base, less the embeddings."""


def pattern_of(paper: str, job: str) -> str:
    return paper + "/" + re.sub(r"\b(seed|shard)_\d+", r"\1_*", job)


def from_records(preset: str) -> Iterator[Row]:
    alike = defaultdict(list)
    for path in sorted(Path("results", preset).glob("*/jobs/**/*.json")):
        record = read_json(path, JobRecord)
        alike[pattern_of(path.parts[2], record.name)].append(record)
    for pattern, records in alike.items():
        seconds = fmean(record.cost.seconds * record.cost.threads for record in records)
        yield pattern, seconds, fmean(map(disk_mb, records))


def from_reports(megabytes: Mapping[str, float]) -> Iterator[Row]:
    """These records do not give the disk, so each pattern keeps the `megabytes` that it had."""
    alike = defaultdict(list)
    for path in sorted(Path("reports/cpu").glob("*.run.json")):
        record = read_json(path, RunRecord)
        if record.params:  # A record without them is the first release's, or is merged from several machines' runs.
            for job, cost in record.jobs.items():
                alike[pattern_of(path.name.partition(".")[0], job)].append(cost.seconds * cost.threads)
    for pattern, seconds in alike.items():
        yield pattern, fmean(seconds), megabytes.get(pattern, 0)


def from_full_size() -> Iterator[Row]:
    jobs = defaultdict(dict)
    with Path("reports/benchmarks/full_size.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            jobs[row["work"]][row["metric"]] = float(row["value"])
    for name, figures in jobs.items():
        yield name, figures["seconds"], figures["disk_mb"]
        if name.endswith("/language_models"):  # Each finished reader holds a copy
            yield name.replace("language_models", "*/assemble"), 0, figures["disk_mb"]


def training_seconds(rows: float, products: float, training: TrainingSettings, step: float = STEP_SECONDS) -> float:
    """`products` is weights times tokens for a row. Each takes two operations forward, and four backward."""
    return rows * training.epochs * max(6 * products / OPERATIONS_A_SECOND, step / training.batch_size)


def from_arithmetic(params: Params) -> Iterator[Row]:
    """The longest kinds of job, from the rows of their data and the sizes of their models."""
    for dataset, rows in {"sst2_glue": 67_349, "sst5": 8544, "subj": 8000, "trec*": 5000}.items():
        seconds = training_seconds(rows, 30 * BASE_WEIGHTS, params.selfexplain.training)
        yield f"selfexplain/{dataset}/*/plain", seconds, 0
        yield f"selfexplain/{dataset}/*/train", seconds, 700
    yield "selfexplain/*/fresh", training_seconds(67_349, 0, params.selfexplain.sufficiency.training), 0
    yield "rcmd/*/train", training_seconds(275_601, 96 * BASE_WEIGHTS, params.rcmd.training), 450
    for dataset, group, rows, sentences, products, megabytes in [
        ("personachat_full", params.focus, 65_719, 8, 120 * 80e6 + 16 * 290e6, 1460),
        ("cnn_dailymail_full", params.focus.news, 287_113, 28, 900 * 50e6 + 70 * 90e6, 560),
    ]:
        yield f"focus/{dataset}/*/fine_tune", training_seconds(rows, products, group.fine_tuning), megabytes
        yield f"focus/{dataset}/*/keywords", training_seconds(rows, products, group.keyword_training), megabytes
        yield f"focus/{dataset}/*/train", training_seconds(rows, products, group.training), 0
        passes = rows * (1 + sentences) / params.shards
        yield f"focus/{dataset}/*/attribute", passes * 2 * products / OPERATIONS_A_SECOND, 0
    for dataset, documents in {"cbt": 115_000, "cnn": 95_000}.items():
        yield f"aoa/{dataset}/*/train", training_seconds(documents, 0, params.aoa.training, RECURRENT_STEP_SECONDS), 150


def main() -> None:
    with COSTS.open(newline="") as file:
        header, *rows = csv.reader(file)
    table = {(preset, pattern): costs for preset, pattern, *costs in rows if preset != "paper"}
    paper = [*from_full_size(), *from_arithmetic(load_params(Path("params.yaml"), Params, {"preset": "paper"}))]
    megabytes = {pattern: float(disk) for preset, pattern, _, disk in rows if preset == "cpu"}
    cpu = [*from_reports(megabytes), *from_records("cpu")]
    for preset, found in {"sample": from_records("sample"), "cpu": cpu, "paper": paper}.items():
        table |= {(preset, pattern): [f"{cost:.0f}" for cost in costs] for pattern, *costs in found}
    write_csv(COSTS, header, [[*key, *table[key]] for key in sorted(table)])


if __name__ == "__main__":
    main()
