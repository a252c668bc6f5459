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


def seeded_split(items: Sequence[T], size: int, seed: int) -> tuple[list[T], list[T]]:
    """The items that `seeded_subset` leaves, and those that it takes."""
    taken = set(seeded_subset(range(len(items)), size, seed))
    return [item for n, item in enumerate(items) if n not in taken], [items[n] for n in sorted(taken)]
