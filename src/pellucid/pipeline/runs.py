"""A run as MLflow will show it. Runs are kept as JSON beside the results, so that any store can be filled from them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from pellucid.pipeline.records import FORMAT_VERSION, Cost, FormatVersion
from pellucid.training.history import History

Curves = dict[str, list[tuple[int, float]]]


@dataclass(frozen=True)
class Run:
    key: str
    """Equal for runs with the same settings, code, data and metrics, so that a store gets each once."""
    paper: str
    system: str
    params: dict[str, str]
    metrics: dict[str, float]
    curves: Curves
    seconds: float
    last_job: Cost
    """When it ended, on which hardware, and at which commit."""
    format_version: FormatVersion = FORMAT_VERSION
    name: str = ""
    description: str = ""
    """In Markdown."""
    tags: dict[str, str] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    """Small artifacts, by their paths."""
    items: dict[str, list[str]] = field(default_factory=dict)
    """Its columns in each items file, which become artifacts too."""
    children: list["Run"] = field(default_factory=list)
    """One for each seed."""


def curves_of(histories: Mapping[str, History], last_stage: str) -> Curves:
    """The last stage's are `train/loss` and `dev/...` in every run, so that they overlay. Others begin with theirs."""
    curves = defaultdict(list)
    for stage, history in histories.items():
        for point in history.measurements:
            name = "train/loss" if point.metric == "loss" else point.metric.replace("dev_", "dev/", 1)
            curves[name if stage == last_stage else f"{stage}/{name}"].append((point.step, point.value))
    return dict(curves)
