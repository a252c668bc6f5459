"""How a metric's terms become one figure, and how two systems' figures are contrasted.

A statistic takes each item's terms [item, term] and how often each resample drew each item [resample, item]. It gives
a figure for each resample.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Statistic = Callable[[Array, Array], Array]

Limits = tuple[float, float]
"""The least and the most that a figure can be. An interval over a few seeds could otherwise reach past them."""
UNLIMITED, PERCENT, SIGNED_PERCENT = (-math.inf, math.inf), (0.0, 100.0), (-100.0, 100.0)


def percentage(terms: Array, counts: Array) -> Array:
    mean: Array = counts @ terms[:, 0] / counts.sum(1)
    return 100 * mean


def of_sums(formula: Callable[[Array], float]) -> Statistic:
    """For a formula that first sums its rows, as perplexity and a corpus's F1 do."""
    return lambda terms, counts: np.array([formula(sums[None]) for sums in counts @ terms])


def spearman(terms: Array, counts: Array) -> Array:
    """Spearman's correlation × 100 between the two terms. Ties share their mean rank."""
    x, y = (_centred_ranks(values, counts) for values in terms.T)
    correlation: Array = (counts * x * y).sum(1) / np.sqrt((counts * x * x).sum(1) * (counts * y * y).sum(1))
    return 100 * correlation


def _centred_ranks(values: Array, counts: Array) -> Array:
    """The values are sorted once. In each resample, a value's rank follows from how often the lower ones were drawn."""
    _, tie, sizes = np.unique(values, return_inverse=True, return_counts=True)
    drawn = np.add.reduceat(counts[:, np.argsort(values)], sizes.cumsum() - sizes, axis=1)  # [resample, distinct value]
    ranks: Array = drawn.cumsum(1) - drawn / 2 - counts.sum(1, keepdims=True) / 2
    return ranks[:, tie]


@dataclass(frozen=True)
class Contrast:
    title: str
    """With places for the `metric` and the `rival`."""
    definition: str
    apply: Callable[[Statistic, Array, Array, Array], Array]
    """Takes the metric's statistic, the system's terms, the rival's terms and the counts."""
    signed: bool = True
    """Whether zero means that the two are equal. Otherwise it is a share, of which more is better."""
    limits: Callable[[float, float], Limits] = lambda low, high: UNLIMITED
    """From the metric's."""


DIFFERENCE = Contrast(
    "{metric} minus {rival}",
    "The difference between the two systems, on the same items.",
    lambda f, ours, theirs, n: f(ours, n) - f(theirs, n),
    limits=lambda low, high: (low - high, high - low),
)
PERCENT_CHANGE = Contrast(
    "{metric} against {rival}, in percent",
    "The difference as a percentage of the rival's figure.",
    lambda f, ours, theirs, n: 100 * (f(ours, n) / f(theirs, n) - 1),
)
PERCENT_OF = Contrast(
    "{metric} as a percentage of {rival}",
    "At 100, the two are equal.",
    lambda f, ours, theirs, n: 100 * f(ours, n) / f(theirs, n),
    signed=False,
)
PERCENT_LOWER = Contrast(
    "{metric}: percent of items lower than {rival}",
    "A tie counts as half, so at 50 the two are equal.",
    lambda _, ours, theirs, n: percentage((1 + np.sign(theirs - ours)) / 2, n),
    signed=False,
    limits=lambda low, high: PERCENT,
)
