"""A linear model over the N-best features, tuned by K-best MIRA."""

from collections.abc import Mapping, Sequence

import numpy as np

from pellucid.aoa.mira import tune_mira
from pellucid.aoa.nbest import FEATURES, NBest
from pellucid.aoa.settings import MiraSettings


def tune_weights(
    lists: Sequence[NBest], features: Sequence[str], settings: MiraSettings, seed: int
) -> dict[str, float]:
    """Weights for the named features, from validation lists. Their absolute values sum to one."""
    columns = [FEATURES.index(name) for name in features]
    shape = (len(lists), max(len(n_best.candidates) for n_best in lists))
    values, correct, valid = np.zeros((*shape, len(columns))), np.zeros(shape, bool), np.zeros(shape, bool)
    for row, n_best in enumerate(lists):
        size = len(n_best.candidates)
        values[row, :size] = np.array(n_best.features)[:, columns]
        correct[row, :size] = [candidate == n_best.answer for candidate in n_best.candidates]
        valid[row, :size] = True
    reader_alone = np.array([float(name == "reader") for name in features])
    weights = tune_mira(
        values,
        correct,
        valid,
        initial=reader_alone,
        epochs=settings.epochs,
        max_step=settings.max_step,
        seed=seed,
    )
    return dict(zip(features, (weights / np.abs(weights).sum()).tolist(), strict=True))


def rerank(n_best: NBest, weights: Mapping[str, float]) -> dict[str, float]:
    """Each candidate's weighted sum of features, best first. The reader's order breaks ties."""
    scores = np.array(n_best.features) @ [weights.get(name, 0.0) for name in FEATURES]
    return dict(sorted(zip(n_best.candidates, scores.tolist(), strict=True), key=lambda pair: -pair[1]))
