"""Merge a run on some data sets into the committed focus results: `python scripts/merge_focus_results.py RUN`.

RUN is the `reports/cpu` folder of another checkout, after a command such as this one:

    snakemake --cores 8 focus --config 'focus={datasets: [personachat], chat: {datasets: []}}'

A data set's figures come from its own predictions and `data_seed` alone, whatever else was in the run. Its rows,
curves, jobs and examples replace the committed ones, and the other data sets keep theirs. Then give
`reports/cpu/params.yaml` the run's seeds and backbones, since the report shows only the rows that it declares, and run
`make results`.
"""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from pellucid.files import read_json, read_lines, write_json

REPORTS = Path("reports/cpu")
T = TypeVar("T")


def dataset_in(name: str) -> str:
    """The names of rows, curves and jobs all begin with their data set."""
    return name.partition(",")[0].partition("/")[0]


def dataset_of_example(line: str) -> str:
    return Path(json.loads(line)["model"]).parent.name


def replaced(old: Iterable[T], new: Iterable[T], dataset_of: Callable[[T], str]) -> list[T]:
    """Each data set keeps its place, and one that is new comes last."""

    def by_dataset(items: Iterable[T]) -> dict[str, list[T]]:
        groups: dict[str, list[T]] = {}
        for item in items:
            groups.setdefault(dataset_of(item), []).append(item)
        return groups

    return [item for group in (by_dataset(old) | by_dataset(new)).values() for item in group]


def merge(run: Path, reports: Path) -> None:
    record, new_record = (read_json(folder / "focus.run.json", dict[str, Any]) for folder in (reports, run))
    if "params" not in new_record:
        sys.exit(f"{run} holds no finished run of the target focus: its record has no params.")
    if new_record["preset"] != record["preset"]:
        sys.exit(f"{run} is a run of the preset {new_record['preset']}, and {reports} is one of {record['preset']}.")
    if (split := new_record["params"]["focus"]["split"]) != "test":
        sys.exit(f"{run} was scored on {split} data, and {reports} holds figures on test data.")

    # A header counts as a data set of its own, so it stays first.
    for suffix, dataset_of in [("csv", dataset_in), ("curves.csv", dataset_in), ("examples.jsonl", dataset_of_example)]:
        name = f"focus.{suffix}"
        lines = replaced(read_lines(reports / name), read_lines(run / name), dataset_of)
        (reports / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")

    metrics, new_metrics = (read_json(folder / "focus.metrics.json", dict[str, Any]) for folder in (reports, run))
    write_json(reports / "focus.metrics.json", metrics | new_metrics)

    jobs = replaced(record["jobs"].items(), new_record["jobs"].items(), lambda job: dataset_in(job[0]))
    origins = {key: record[key] | new_record[key] for key in ("models", "sha256")}
    # No one set of params made all of the rows, so the record has none.
    write_json(reports / "focus.run.json", {"preset": record["preset"], **origins, "jobs": dict(jobs)})


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    merge(Path(sys.argv[1]), REPORTS)
