"""What the readers return: one type of example for each kind of task."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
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


def same_text(text: str) -> str:
    """Return a key that is equal for texts that differ only in case and spaces."""
    return " ".join(text.casefold().split())


def hold_out(
    items: Sequence[T],
    share: float,
    seed: int,
    *,
    text: Callable[[T], str],
    stratum: Callable[[T], str] = lambda _: "",
    at_most: int | None = None,
) -> tuple[list[T], list[T]]:
    """The items to keep and those to hold out, both in their own order. Those with the same text stay together.

    Each stratum gives the same share of its texts: at least one, and never its only one.
    """
    keys = [same_text(text(item)) for item in items]
    strata = defaultdict(list)
    for key, item in dict(zip(keys, items, strict=True)).items():
        strata[stratum(item)].append(key)
    if at_most is not None and keys:
        share = min(share, at_most / len(set(keys)))
    held = {
        key
        for stratum_keys in strata.values()
        for key in seeded_subset(
            stratum_keys, min(max(round(share * len(stratum_keys)), 1), len(stratum_keys) - 1), seed
        )
    }
    kept, out = ([item for item, key in zip(items, keys, strict=True) if (key in held) == side] for side in (0, 1))
    return kept, out
