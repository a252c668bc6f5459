"""A linear model over the N-best features, tuned by K-best MIRA (Cui et al. 2017, section 4)."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from pellucid.aoa.mira import tune_mira
from pellucid.aoa.nbest import NBest
from pellucid.aoa.settings import MiraSettings

Weights = dict[str, float]
"""By feature. Their absolute values sum to one."""


def tune_weights(lists: Sequence[NBest], features: Sequence[str], settings: MiraSettings, seed: int) -> Weights:
    """From validation lists, starting from the reader alone."""
    shape = (len(lists), max(len(n_best.candidates) for n_best in lists))
    values, correct, valid = np.zeros((*shape, len(features))), np.zeros(shape, bool), np.zeros(shape, bool)
    for row, n_best in enumerate(lists):
        size = len(n_best.candidates)
        values[row, :size], correct[row, :size], valid[row, :size] = _table(n_best, features), n_best.correct(), True
    weights = tune_mira(
        values,
        correct,
        valid,
        initial=_reader_alone(features),
        epochs=settings.epochs,
        max_step=settings.max_step,
        seed=seed,
    )
    return _normalised(features, weights)


def logistic_weights(lists: Sequence[NBest], features: Sequence[str]) -> Weights:
    """A check on MIRA: logistic regression, on the differences between a right and a wrong candidate."""
    from sklearn.linear_model import LogisticRegression  # Slow to import, and answering has no use for it

    tables = [(_table(n_best, features), np.array(n_best.correct())) for n_best in lists]
    leads = np.array([right - wrong for rows, correct in tables for right in rows[correct] for wrong in rows[~correct]])
    if not leads.any():
        return _normalised(features, _reader_alone(features))
    fitted = LogisticRegression(fit_intercept=False).fit([*leads, *-leads], np.repeat([1, 0], len(leads)))
    return _normalised(features, fitted.coef_[0])


def rerank(n_best: NBest, weights: Mapping[str, float]) -> list[int]:
    """The candidates' places in the list, by their weighted sums of features. Its own order breaks ties."""
    order: list[int] = np.argsort(-_table(n_best, list(weights)) @ list(weights.values()), kind="stable").tolist()
    return order


def shares(n_best: NBest, weights: Mapping[str, float]) -> NDArray[np.float64]:
    """Each feature's part of each candidate's lead over the best of the others [candidate, feature].

    A weighted feature alone says little, since most of a query's log probability is the same for every candidate.
    """
    table, (first, *others) = _table(n_best, list(weights)), rerank(n_best, weights)
    rivals = [others[0] if others and place == first else first for place in range(len(table))]
    parts: NDArray[np.float64] = (table - table[rivals]) * list(weights.values())
    return parts


def eta(weights: Mapping[str, float]) -> float | None:
    """The weight on the training books' two models, over that on the document's own."""
    return (weights["global"] + weights["word_class"]) / weights["local"] if weights["local"] else None


def _table(n_best: NBest, features: Sequence[str]) -> NDArray[np.float64]:
    return np.array([n_best.features[name] for name in features]).T


def _reader_alone(features: Sequence[str]) -> NDArray[np.float64]:
    return np.array([float(name == "reader") for name in features])


def _normalised(features: Sequence[str], weights: NDArray[np.float64]) -> Weights:
    return dict(zip(features, (weights / (np.abs(weights).sum() or 1)).tolist(), strict=True))
