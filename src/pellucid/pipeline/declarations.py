"""What an experiment is made of. The scorer, the report and MLflow read these, and never parse a name."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pellucid.errors import InputError
from pellucid.pipeline.captions import Caption, in_sentence
from pellucid.pipeline.predictions import Prediction
from pellucid.pipeline.statistics import DIFFERENCE, UNLIMITED, Contrast, Limits, Statistic, percentage

Role = Literal["paper", "ablation", "baseline", "control", "addition", "user"]
"""The paper's method, a part of it, a simple rival, a check on a result, Pellucid's own, or from `own_systems`."""
Direction = Literal["higher", "lower", "neither"]
"""Which values of a metric are better."""
Parts = Mapping[int | None, Mapping[str, str]]
Built = tuple[Mapping[str, Any], Parts]
"""The settings and parts of a model that several systems rest on."""


@dataclass(frozen=True)
class Item:
    """One thing to predict. Its id is its place in its split."""

    group: Hashable
    """Items of one group are not independent, so they are resampled together, even across data sets."""
    input: str
    gold: str | float
    context: str = ""
    """A long text that the input is about."""
    subsets: Sequence[str] = ()


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    definition: str
    direction: Direction = "higher"
    statistic: Statistic = percentage
    terms: Callable[[Item, Prediction], float | Sequence[float]] | None = None
    """What an item adds to the statistic. By default it is the prediction's measure of this metric's name."""
    limits: Limits = UNLIMITED


@dataclass(frozen=True)
class Rival:
    """A paired comparison, which is made in every task that has both systems and the metric."""

    system: str
    metric: Metric
    column: str
    """What the table calls the comparison."""
    contrast: Contrast = DIFFERENCE
    row: str = ""
    """The table's name for the pair, if the comparison is not in the system's own row."""
    subset: str = ""
    called: str = ""
    """The rival in the column's title, if the column holds comparisons with several systems."""


def minus(metric: Metric, *systems: str) -> list[Rival]:
    return [Rival(system, metric, f"{metric.name}_minus_{system}") for system in systems]


@dataclass(frozen=True)
class System:
    name: str
    """Its name in the table."""
    title: str
    about: str
    role: Role
    settings: Mapping[str, Any] = field(default_factory=dict)
    """All that defines it, by the keys of params.yaml."""
    parts: Parts = field(default_factory=lambda: {None: {}})
    """For each seed, the files that it is built from, by name. An untrained system has the one seed None.

    The jobs that made these files give its run their time, revisions and curves. The part called `model` is the last
    one to be trained.
    """
    rivals: Sequence[Rival] = ()
    dataset: str = ""
    """Set if each data set has its own system of this name."""

    @property
    def seeds(self) -> list[int]:
        return [seed for seed in self.parts if seed is not None]


def per_seed(seeds: Sequence[int], **patterns: str) -> Parts:
    """A system's parts, from paths with a place for the `seed`."""
    return {seed: {name: path.format(seed=seed) for name, path in patterns.items()} for seed in seeds}


@dataclass(frozen=True)
class Entry:
    """Where a system's predictions for a task are."""

    system: System
    file: str = ""
    """With a place for the `seed`, if the system is trained."""
    key: str = ""
    """Of its `Predictions` in that file. By default it is the system's name."""


def split_name(dataset: str, split: str) -> str:
    """The table's name for a split. A data set's own name stands for its test items."""
    return dataset if split == "test" else f"{dataset}_{split}"


@dataclass(frozen=True, eq=False)
class Task:
    """Systems that are scored on the same items, by the same metrics."""

    name: str
    title: str
    dataset: str
    """The table's name for the items."""
    metrics: Sequence[Metric]
    entries: Sequence[Entry]
    source: str = ""
    """The file of the items."""
    read: Callable[[Path], list[Item]] | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those that choose the items and how they are measured."""
    subset: str = ""
    """Only the items of this subset are scored. The task is left out if that is all of them, or none."""
    per_item: bool = True
    """False if its metrics are all totals."""
    mean_of: Sequence["Task"] = ()
    """It has no items of its own, and averages these tasks. Each counts the same, whatever its size."""
    data: Caption = field(default=Caption(""))
    """The items, in words."""
    dev: bool = False

    def entry(self, name: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.system.name == name), None)

    def cells(self) -> Iterator["Cell"]:
        for system in (entry.system for entry in self.entries):
            for metric in self.metrics:
                yield Cell(self, system, metric)
                for rival in system.rivals:
                    if rival.metric == metric and (other := self.entry(rival.system)):
                        yield Cell(self, system, metric, rival, other.system)


@dataclass(frozen=True, eq=False)
class Cell:
    """One figure of the table: a system's metric on a task, alone or against a rival."""

    task: Task
    system: System
    metric: Metric
    rival: Rival | None = None
    other: System | None = None
    """The rival's system."""

    @property
    def key(self) -> tuple[str, str, str]:
        """The table's `dataset`, `system` and `metric`."""
        if self.rival is None:
            return self.task.dataset, self.system.name, self.metric.name
        return self.task.dataset, self.rival.row or self.system.name, self.rival.column

    @property
    def title(self) -> str:
        """Of its column."""
        if self.rival is None or self.other is None:
            return self.metric.title
        rival = "the rival" if self.rival.row else self.rival.called or in_sentence(self.other.title)
        return self.rival.contrast.title.format(metric=self.metric.title, rival=rival)

    @property
    def seeds(self) -> list[int]:
        """Two trained systems are compared under the seeds that both have."""
        ours, theirs = self.system.seeds, self.other.seeds if self.other else []
        return [seed for seed in ours if seed in theirs] if ours and theirs else ours or theirs

    @property
    def limits(self) -> Limits:
        return self.rival.contrast.limits(*self.metric.limits) if self.rival else self.metric.limits

    @property
    def direction(self) -> Direction:
        return "higher" if self.rival and not self.rival.contrast.signed else self.metric.direction


@dataclass(frozen=True)
class Claim:
    """That a system beats each rival on each metric. It is Pellucid's claim, and not the paper's, for an addition."""

    text: str
    """A clause that can follow "that" or "whether"."""
    label: str
    """The same in a few words, for a plot."""
    system: str
    rivals: Sequence[str]
    """With none, the metric itself should be better than zero."""
    metrics: Sequence[Metric]
    datasets: Sequence[str]
    """It is judged on each. Dev data decides nothing, so it is never listed."""
    margin: float = 0
    """For a claim of being no worse: how far behind still counts as no worse."""
    backbone: str = ""
    """Tells apart the claims of one text that are made for several backbones."""


@dataclass(frozen=True)
class Experiment:
    paper: str
    tasks: Sequence[Task]
    claims: Sequence[Claim] = ()
    products: Sequence[str] = ()
    """What it makes besides predictions, such as the models that people load."""

    def __post_init__(self) -> None:
        systems: dict[tuple[str, str], System] = {}
        for task in self.tasks:
            for system in (entry.system for entry in task.entries):
                if systems.setdefault((system.name, system.dataset), system) != system:
                    raise InputError(f"params.yaml: {self.paper} has two systems named {system.name}. Rename yours.")

    def cells(self) -> list[Cell]:
        """Those that an item has no terms for are declared here, and missing from the table."""
        return [cell for task in self.tasks for cell in task.cells()]

    def files(self) -> list[str]:
        """All that must exist before it can be scored."""
        files = [*self.products, *(task.source for task in self.tasks)]
        for entry in (entry for task in self.tasks for entry in task.entries):
            for seed, parts in entry.system.parts.items():
                files += [entry.file.format(seed=seed), *parts.values()]
        return list(dict.fromkeys(filter(None, files)))
