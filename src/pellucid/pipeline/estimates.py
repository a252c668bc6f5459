"""A figure under every seed and every resample of the items, and the one place where that becomes an interval."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from pellucid.pipeline.statistics import UNLIMITED, Limits
from pellucid.pipeline.tables import Score


class Interval(NamedTuple):
    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Estimate:
    seeds: Sequence[int]
    """Empty if nothing was trained. `figures` then has one row."""
    figures: NDArray[np.float64]
    """[seed, 1 + resample]. The first column is on the items as they are. A total has no other."""
    n: int
    draws: str
    """A digest of the items and their resampling. Estimates that agree in it can be paired."""
    limits: Limits = UNLIMITED

    def interval(self) -> Interval:
        """The mean over the seeds. Its 95% interval covers the choice of items, and the luck of training."""
        value, low, high = _interval(self.figures.mean(0), self.seed_margin())
        if low is None or high is None:
            return Interval(value, None, None)
        return Interval(value, max(low, self.limits[0]), min(high, self.limits[1]))

    def seed_margin(self) -> float:
        """What the luck of training adds to the interval, on each side.

        The spread between seeds is known from only a few, so it takes Student's t: resampling three seeds would give an
        interval that misses up to one time in four. Seeds differ partly by erring on different items. Resampling the
        items has counted that part already, at the normal distribution's width, so that much is taken off.
        """
        count = len(self.figures)
        if count < 2 or self.figures.shape[1] < 2:
            return 0
        from_items = np.nanvar(self.figures[:, 1:] - self.figures[:, 1:].mean(0), axis=1).sum() / (count - 1)
        between_seeds = self.figures[:, 0].var(ddof=1)
        rest = stdtrit(count - 1, 0.975) ** 2 * between_seeds - ndtri(0.975) ** 2 * from_items
        return math.sqrt(max(rest, 0) / count)

    def score(self, key: tuple[str, str, str]) -> Score:
        spread = float(self.figures[:, 0].std(ddof=1)) if len(self.seeds) > 1 else None
        return Score(*key, *self.interval(), self.n, len(self.seeds), spread)

    def of_seed(self, seed: int) -> Self:
        return replace(self, seeds=[seed], figures=self.figures[[self.seeds.index(seed)]])


Estimates = Mapping[tuple[str, str, str], Estimate]


def paired_difference(new: Estimate, old: Estimate) -> Interval:
    """Of two estimates with the same `draws`. Their seeds are paired too, if they are the same."""
    width = min(new.figures.shape[1], old.figures.shape[1])  # Fewer resamples are the first of more
    ours, theirs = new.figures[:, :width], old.figures[:, :width]
    if sorted(new.seeds) == sorted(old.seeds):
        if new.seeds:
            theirs = theirs[[old.seeds.index(seed) for seed in new.seeds]]  # In the same order as ours
        return replace(new, figures=ours - theirs, limits=UNLIMITED).interval()
    return _interval(ours.mean(0) - theirs.mean(0), math.hypot(new.seed_margin(), old.seed_margin()))


def unpaired_difference(new: Score, old: Score) -> Interval:
    """From two rows' own intervals, as if they were independent. On the same items, that is wider than it need be."""
    change = new.value - old.value
    if new.low is None or new.high is None or old.low is None or old.high is None:
        return Interval(change, None, None)
    below = math.hypot(new.value - new.low, old.high - old.value)
    above = math.hypot(new.high - new.value, old.value - old.low)
    return Interval(change, change - below, change + above)


def _interval(figures: NDArray[np.float64], seed_margin: float) -> Interval:
    """The percentile bootstrap over the items, widened on each side by the seeds' margin."""
    value = float(figures[0])
    if len(figures) < 2:
        return Interval(value, None, None)
    low, high = np.nanpercentile(figures[1:], [2.5, 97.5]).tolist()
    if seed_margin:
        low, high = value - math.hypot(value - low, seed_margin), value + math.hypot(high - value, seed_margin)
    return Interval(value, low, high)
