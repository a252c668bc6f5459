"""Each task's items beside every system's predictions, as a spreadsheet for error analysis."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pellucid.pipeline.declarations import Entry, Task
from pellucid.pipeline.scoring import Scorer
from pellucid.text.escaping import spreadsheet_cell

ITEM_COLUMNS = ("id", "input", "gold")
ENCODING = "utf-8-sig"
"""Excel needs the byte order mark."""

Column = dict[int, str | float]


def name_items_files(tasks: Sequence[Task], folder: str) -> dict[Task, str]:
    """A mean or a subset has no file, since its items are in those of other tasks. Nor has a task of totals alone."""
    listed = (task for task in tasks if task.read and not task.subset and task.per_item)
    return {task: f"{folder}/items/{task.name}.{task.dataset.replace('/', '.')}.csv" for task in listed}


def entry_columns(scorer: Scorer, task: Task, entry: Entry, seed: int | None) -> dict[str, Column]:
    """A system's outputs under one seed, and each metric that its job measured, in the table's units."""
    name = entry.system.name if seed is None else f"{entry.system.name}/seed_{seed}"
    if name in (*ITEM_COLUMNS, "context"):
        name = f"system/{name}"
    rows = scorer.predictions.of(entry, seed).rows
    columns: dict[str, Column] = {name: {row.item: row.output for row in rows if row.output != ""}}
    for metric in task.metrics:
        columns[f"{name}/{metric.name}"] = {
            row.item: float(metric.statistic(np.array(row.measures[metric.name], float, ndmin=2), np.ones((1, 1)))[0])
            for row in rows
            if metric.name in row.measures
        }
    return {header: column for header, column in columns.items() if column}


def write_items(path: Path, scorer: Scorer, task: Task) -> dict[tuple[str, int | None], list[str]]:
    """Returns the headers that belong to each system and seed."""
    by_system = {
        (entry.system.name, seed): entry_columns(scorer, task, entry, seed)
        for entry in task.entries
        for seed in entry.system.parts
    }
    columns = {header: column for group in by_system.values() for header, column in group.items()}
    items = scorer.items(task)
    if any(item.context for item in items):
        columns["context"] = {n: items[n].context for column in columns.values() for n in column}
    with path.open("w", encoding=ENCODING, newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*ITEM_COLUMNS, *columns])
        for n in sorted({n for column in columns.values() for n in column}):
            cells = [items[n].input, items[n].gold, *(column.get(n, "") for column in columns.values())]
            writer.writerow([n, *map(spreadsheet_cell, cells)])
    return {key: list(group) for key, group in by_system.items()}


def excerpt(path: Path, headers: Sequence[str]) -> str:
    """An items file with only these systems' columns."""
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding=ENCODING, newline="") as file, io.StringIO() as text:
        writer = csv.DictWriter(text, [*ITEM_COLUMNS, *headers], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(row for row in csv.DictReader(file) if any(map(row.get, headers)))
        return text.getvalue()
