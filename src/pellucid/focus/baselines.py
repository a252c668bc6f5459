"""What a generator has to beat."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def unigram_surprisals(
    train: Sequence[Sequence[int]], test: Sequence[Sequence[int]], vocabulary_size: int
) -> NDArray[np.float64]:
    """Rows for `perplexity` from the training targets' token counts, with Witten-Bell smoothing."""
    counts = np.bincount([token for target in train for token in target], minlength=vocabulary_size)
    types = np.count_nonzero(counts)
    surprisal = -np.log((counts + types / len(counts)) / (counts.sum() + types))
    return np.array([(surprisal[list(target)].sum(), len(target)) for target in test], dtype=np.float64)
