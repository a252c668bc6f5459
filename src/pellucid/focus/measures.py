"""The statistics of the experiments. Importing them does not import torch."""

import numpy as np
from numpy.typing import NDArray

from pellucid.focus.examples import FocusExample


def perplexity(rows: NDArray[np.float64]) -> float:
    """Weighted by tokens, from each text's negative log probability and its number of tokens."""
    surprisal, tokens = rows.sum(axis=0)
    return float(np.exp(surprisal / tokens))


def top_1_hit(scores: NDArray[np.float64], example: FocusExample) -> float:
    """Whether the best of the first `len(scores)` sentences is highlighted. A tie scores what a draw from it would."""
    best = np.flatnonzero((scores == scores.max()) & np.isfinite(scores))
    return sum(example.sentences[n] in example.highlights for n in best.tolist()) / max(len(best), 1)
