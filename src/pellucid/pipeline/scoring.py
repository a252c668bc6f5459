"""Table rows with bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pellucid.errors import InputError
from pellucid.pipeline.outcome import Score

Statistic = Callable[[NDArray[np.float64]], float]


def percentage(values: NDArray[np.float64]) -> float:
    return 100 * float(values.mean())


def spearman(pairs: NDArray[np.float64]) -> float:
    """Spearman's correlation × 100 between the two columns."""
    from scipy.stats import rankdata  # Slow to import, and most steps have no use for it

    return 100 * float(np.corrcoef(rankdata(pairs, axis=0).T)[0, 1])


def mean_over_sets(statistic: Statistic) -> Statistic:
    """For rows whose first column numbers their data set. Each set counts the same, whatever its size."""
    return lambda rows: float(np.mean([statistic(rows[rows[:, 0] == n, 1:]) for n in np.unique(rows[:, 0])]))


@dataclass(frozen=True)
class Scorer:
    """Scores systems on one data set, from one row of values for each of its items."""

    dataset: str
    resamples: int
    seed: int
    groups: Sequence[int] | None = None
    """Items with the same group are resampled together, because they are not independent."""

    def score(self, system: str, metric: str, rows: ArrayLike, statistic: Statistic = percentage) -> Score:
        values = np.asarray(rows, dtype=np.float64)
        if not len(values):
            raise InputError(f"{self.dataset} has no test items to score.")
        groups = np.unique(np.arange(len(values)) if self.groups is None else self.groups, return_inverse=True)[1]
        count = groups.max() + 1
        generator = np.random.default_rng(self.seed)
        estimates = []
        for _ in range(self.resamples):
            draws = np.bincount(generator.integers(count, size=count), minlength=count)
            estimates.append(statistic(values.repeat(draws[groups], axis=0)))
        value = statistic(values)
        if not np.isfinite(value):
            raise InputError(f"The {metric} of {system} on {self.dataset} is undefined ({value}).")
        low, high = np.nanpercentile(estimates, [2.5, 97.5]).tolist()
        return Score(self.dataset, system, metric, value, low, high, len(values))

    def difference(
        self,
        system: str,
        metric: str,
        rows: ArrayLike,
        baseline_rows: ArrayLike,
        statistic: Statistic = percentage,
    ) -> Score:
        """A system's statistic minus a baseline's, with both resampled on the same items."""
        paired = np.stack([np.asarray(rows), np.asarray(baseline_rows)], axis=1)
        return self.score(system, metric, paired, lambda both: statistic(both[:, 0]) - statistic(both[:, 1]))
