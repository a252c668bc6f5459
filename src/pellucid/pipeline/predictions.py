"""What a system leaves for the scorer: one row for each item. A file holds a line for each system."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self


@dataclass(frozen=True)
class Prediction:
    item: int
    """The item's place in its split, from 0."""
    output: str | float = ""
    """What the system answered, as a person would read it."""
    measures: Mapping[str, float | Sequence[float]] = field(default_factory=dict)
    """By metric, the terms that the scorer cannot work out from the output alone, such as those that need a model."""


@dataclass(frozen=True)
class Predictions:
    key: str
    """Tells apart the systems that one job serves. An `Entry` says which key is whose."""
    rows: list[Prediction] = field(default_factory=list)
    totals: Mapping[str, float] = field(default_factory=dict)
    """By metric, the figures that cannot be split among the items. They get no interval."""
    seconds: float | None = None
    """This system's part of the job's time, where the job could measure it."""

    @classmethod
    def of(cls, key: str, outputs: Iterable[str | float]) -> Self:
        """From an output for every item, in order."""
        return cls(key, [Prediction(item, output) for item, output in enumerate(outputs)])


def timed(predict: Callable[..., Predictions], *arguments: object) -> Predictions:
    started = time.perf_counter()
    return replace(predict(*arguments), seconds=round(time.perf_counter() - started, 3))
