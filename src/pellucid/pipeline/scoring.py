"""The one scorer. It reads every system's predictions, and resamples groups of items for all of them alike."""

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pellucid.errors import InputError
from pellucid.files import read_jsonl
from pellucid.pipeline.declarations import Cell, Entry, Item, Metric, System, Task
from pellucid.pipeline.estimates import Estimate
from pellucid.pipeline.fingerprint import digest
from pellucid.pipeline.predictions import Predictions
from pellucid.pipeline.statistics import Array

Terms = dict[int, Sequence[float]]
"""By item."""

RESAMPLES_AT_ONCE = 128
"""This bounds the memory, which would otherwise grow with the resamples times the items."""


class PredictionFiles:
    """Reads each file once."""

    def __init__(self) -> None:
        self.read = cache(_read_predictions)

    def of(self, entry: Entry, seed: int | None) -> Predictions:
        path, key = entry.file.format(seed=seed), entry.key or entry.system.name
        if key not in (found := self.read(path)):
            raise InputError(f"{entry.system.name} is declared as {key!r} in {path}, which has: {', '.join(found)}.")
        return found[key]


class Scorer:
    def __init__(self, resamples: int, data_seed: int) -> None:
        self.resamples, self.data_seed = resamples, data_seed
        self.items = cache(_read_items)
        self.predictions = PredictionFiles()

    def estimate(self, cell: Cell) -> Estimate | None:
        """None if the system has no terms for this metric, as where a data set lacks the gold for it."""
        seeds: Sequence[int | None] = cell.seeds or [None]
        tasks = cell.task.mean_of or [cell.task]
        terms = [[self._paired_terms(cell, task, seed) for task in tasks] for seed in seeds]  # [seed][task]
        if any(not by_item for by_task in terms for by_item in by_task):
            return None if cell.rival or cell.task.mean_of else self._total(cell, seeds)

        groups: dict[Hashable, int] = {}
        scored = []
        for place, task in enumerate(tasks):
            for item in (self.items(task)[n] for n in sorted({n for by_task in terms for n in by_task[place]})):
                scored.append((item.input, item.gold, groups.setdefault(item.group, len(groups))))
        draws = _draws(len(groups), self.resamples, self.data_seed)

        def on_task(task: Task, by_item: Terms) -> Array:
            columns = [groups[self.items(task)[n].group] for n in by_item]
            values = np.array(list(by_item.values()), dtype=np.float64)
            blocks = np.split(draws, range(RESAMPLES_AT_ONCE, len(draws), RESAMPLES_AT_ONCE))
            return np.concatenate([_apply(cell, values, block[:, columns].astype(np.float64)) for block in blocks])

        figures = np.array([np.mean(list(map(on_task, tasks, by_task)), axis=0) for by_task in terms])
        if not np.isfinite(figures[:, 0]).all():
            dataset, system, metric = cell.key
            raise InputError(f"The {metric} of {system} on {dataset} is undefined, as when all its scores are equal.")
        return Estimate(cell.seeds, figures, len(scored), digest([scored, self.data_seed]), cell.limits)

    def _paired_terms(self, cell: Cell, task: Task, seed: int | None) -> Terms:
        """The system's terms, followed by the rival's if there is one, for the items that both have."""
        terms, items = self._terms(task, cell.system, cell.metric, seed), self.items(task)
        if task.subset:
            kept = {n: row for n, row in terms.items() if task.subset in items[n].subsets}
            terms = kept if len(kept) < len(terms) else {}
        if cell.rival is None or cell.other is None:
            return terms
        theirs, subset = self._terms(task, cell.other, cell.metric, seed), cell.rival.subset
        shared = (n for n in terms if n in theirs and (not subset or subset in items[n].subsets))
        return {n: [*terms[n], *theirs[n]] for n in shared}

    def _terms(self, task: Task, system: System, metric: Metric, seed: int | None) -> Terms:
        entry, items, terms = task.entry(system.name), self.items(task), {}
        for row in self.predictions.of(entry, seed).rows if entry else []:
            value = metric.terms(items[row.item], row) if metric.terms else row.measures.get(metric.name)
            if value is not None:
                terms[row.item] = value if isinstance(value, Sequence) else [value]
        return terms

    def _total(self, cell: Cell, seeds: Sequence[int | None]) -> Estimate | None:
        entry = cell.task.entry(cell.system.name)
        found = [self.predictions.of(entry, seed) for seed in seeds] if entry and not cell.task.subset else []
        if not found or any(cell.metric.name not in predictions.totals for predictions in found):
            return None
        figures = np.array([[predictions.totals[cell.metric.name]] for predictions in found], dtype=np.float64)
        return Estimate(cell.seeds, figures, len(found[0].rows) or len(self.items(cell.task)) or 1, "")


def _apply(cell: Cell, terms: Array, counts: Array) -> Array:
    with np.errstate(invalid="ignore", divide="ignore"):  # A resample that leaves it undefined is passed over
        if cell.rival is None:
            return cell.metric.statistic(terms, counts)
        ours, theirs = np.split(terms, 2, axis=1)
        return cell.rival.contrast.apply(cell.metric.statistic, ours, theirs, counts)


@lru_cache(maxsize=4)
def _draws(groups: int, resamples: int, seed: int) -> NDArray[np.uint8]:
    """How often each group is drawn [1 + resample, group]. The first row is the data as it is."""
    generator = np.random.default_rng(seed)
    counts = np.ones((1 + resamples, groups), dtype=np.uint8)
    for row in counts[1:]:
        row[:] = np.bincount(generator.integers(groups, size=groups), minlength=groups)
    return counts


def _read_items(task: Task) -> list[Item]:
    if task.read is None:
        return []
    if not (items := task.read(Path(task.source))):
        raise InputError(f"{task.dataset} has no items to score.")
    return items


def _read_predictions(path: str) -> dict[str, Predictions]:
    return {predictions.key: predictions for predictions in read_jsonl(Path(path), Predictions)}
