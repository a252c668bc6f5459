"""What the readers return: one type of example for each kind of task."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class LabelledText:
    text: str
    label: str


@dataclass(frozen=True)
class Triplet:
    """`a` entails `b` and contradicts `negative`."""

    a: str
    b: str
    negative: str


@dataclass(frozen=True)
class ScoredPair:
    a: str
    b: str
    score: float


def seeded_subset(items: Sequence[T], size: int | None, seed: int) -> list[T]:
    """At most `size` items (all, for None) in their own order. A larger size keeps those of a smaller one."""
    order = list(range(len(items)))
    random.Random(seed).shuffle(order)
    return [items[index] for index in sorted(order[:size])]
