"""Perplexity, weighted by tokens."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pellucid.focus.api import FocusGenerator
from pellucid.focus.examples import FocusExample
from pellucid.focus.likelihood import Tokenised, target_log_probabilities, tokenise
from pellucid.training.batching import map_by_length


def surprisals(generator: FocusGenerator, examples: Sequence[FocusExample], *, steered: bool) -> NDArray[np.float64]:
    """Each target's negative log probability and its number of tokens [example, 2]."""

    def score(batch: list[Tokenised]) -> list[tuple[float, int]]:
        vectors = generator.vectors if steered else None
        totals = target_log_probabilities(generator.backbone, batch, vectors).sum(1).tolist()
        return [(-total, len(item.target)) for total, item in zip(totals, batch, strict=True)]

    tokenised = tokenise(generator.backbone, examples, generator.settings)
    return np.array(map_by_length(score, tokenised, len, "scoring"), dtype=np.float64)


def perplexity(rows: NDArray[np.float64]) -> float:
    surprisal, tokens = rows.sum(axis=0)
    return float(np.exp(surprisal / tokens))
