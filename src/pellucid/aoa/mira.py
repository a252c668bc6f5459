"""K-best batch MIRA (Cherry and Foster 2012), which tunes the weights of the re-ranking features.

The gain that translation takes from BLEU is here 1 for a correct candidate and 0 for a wrong one.
"""

import numpy as np
from numpy.typing import NDArray

from pellucid.errors import InputError

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

INITIAL_LENGTH = 0.1


def tune_mira(
    features: NDArray[np.floating],
    correct: Mask,
    valid: Mask,
    *,
    initial: NDArray[np.floating],
    epochs: int,
    max_step: float,
    seed: int,
) -> Floats:
    """Find weights under which ``features @ weights`` puts a correct candidate first in most lists.

    ``features`` is [questions, k, features]. ``correct`` and ``valid`` are [questions, k]; whatever lies
    where ``valid`` is false is ignored. Each epoch visits the lists in a new random order. Of the weights
    averaged up to the end of each epoch, the most accurate on these lists are returned, or ``initial`` if
    it beats them all.

    The search runs on standardised features, so the ranking that it finds depends neither on a feature's
    units nor on what a question's candidates have in common. The result is in the original units.
    """
    _check(features, correct, valid, initial, epochs, max_step)
    start = np.array(initial, dtype=np.float64)
    # Where the candidates are all right or all wrong, no weights can change the outcome.
    contested = (correct & valid).any(axis=1) & (~correct & valid).any(axis=1)
    if not contested.any():
        return start
    correct, valid = correct[contested], valid[contested]
    standardised, scales = _standardise(features[contested].astype(np.float64), valid)
    # Start with scores far closer together than the gain of 1. Otherwise, wherever the initial weights are
    # confidently wrong, hope and fear are the same candidate and nothing is learned.
    units = INITIAL_LENGTH * scales / (np.linalg.norm(start * scales) or 1.0)
    lists = [
        (rows[keep], gains[keep])
        for rows, gains, keep in zip(standardised, correct.astype(np.float64), valid, strict=True)
    ]

    random = np.random.default_rng(seed)
    weights, total = start * units, np.zeros_like(start)
    averages = []
    for epoch in range(1, epochs + 1):
        for question in random.permutation(len(lists)):
            candidates, gains = lists[question]
            weights = mira_step(weights, candidates, gains, max_step)
            total += weights
        averages.append(total / (epoch * len(lists)))
    # The first of equals wins, so the initial weights are kept only if they are strictly better.
    best = max([*averages, start * units], key=lambda w: _accuracy(standardised @ w, correct, valid))
    tuned: Floats = best / units
    return tuned


def mira_step(weights: Floats, candidates: Floats, gains: Floats, max_step: float) -> Floats:
    """Move the weights just far enough for the hope to outscore the fear by their difference in gain.

    The hope is the candidate that is best in score plus gain, the fear the best in score minus gain.
    ``candidates`` is [k, features], and ``max_step`` is the paper's C.
    """
    scores = candidates @ weights
    hope, fear = (scores + gains).argmax(), (scores - gains).argmax()
    direction = candidates[hope] - candidates[fear]
    loss = gains[hope] - gains[fear] - (scores[hope] - scores[fear])
    squared_length = direction @ direction
    if loss <= 0 or squared_length == 0:
        return weights
    moved: Floats = weights + min(max_step, loss / squared_length) * direction
    return moved


def _standardise(features: Floats, valid: Mask) -> tuple[Floats, Floats]:
    """Centre each list, and divide each feature by its spread within the lists, which is also returned."""
    mask = valid[:, :, None]
    # Subtracting a member first leaves exact zeros, not rounding error, of a feature that never varies.
    member = features[np.arange(len(features)), valid.argmax(axis=1)][:, None]
    shifted = np.where(mask, features, member) - member
    centred = np.where(mask, shifted - shifted.mean(axis=1, keepdims=True, where=mask), 0.0)
    spreads = centred[valid].std(axis=0)
    scales = np.where(spreads > 0, spreads, 1.0)
    return centred / scales, scales


def _accuracy(scores: Floats, correct: Mask, valid: Mask) -> float:
    chosen = np.where(valid, scores, -np.inf).argmax(axis=1)
    return float(correct[np.arange(len(chosen)), chosen].mean())


def _check(
    features: NDArray[np.floating],
    correct: Mask,
    valid: Mask,
    initial: NDArray[np.floating],
    epochs: int,
    max_step: float,
) -> None:
    if features.ndim != 3 or not correct.shape == valid.shape == features.shape[:2]:
        raise InputError(
            "MIRA needs features of shape [questions, k, features] and masks of shape [questions, k], "
            f"not {features.shape}, {correct.shape} and {valid.shape}."
        )
    if correct.dtype != bool or valid.dtype != bool:
        raise InputError(f"MIRA's masks must be boolean, not {correct.dtype} and {valid.dtype}.")
    if initial.shape != features.shape[2:] or not np.isfinite(initial).all():
        raise InputError(f"MIRA needs {features.shape[2]} finite initial weights, not {initial.tolist()}.")
    broken = np.argwhere(valid[:, :, None] & ~np.isfinite(features))
    if len(broken):
        question, candidate, feature = broken[0]
        raise InputError(f"Feature {feature} of candidate {candidate} in question {question} is not finite.")
    if epochs < 1 or not max_step > 0:
        raise InputError(f"MIRA needs at least one epoch and a positive step, not {epochs} and {max_step}.")
