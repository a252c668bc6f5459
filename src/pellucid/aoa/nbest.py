"""N-best lists: a question's candidates, each with the features that re-rank it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

NGRAMS = ("global", "local", "word_class")
FEATURES = ("reader", *NGRAMS)
"""The paper's, in the order in which it adds them."""
PRETRAINED = "pretrained"

MIN_PROBABILITY = 1e-12
"""What the reader gives a word that the document lacks, so that its logarithm is finite."""

Features = dict[str, list[float]]
"""By name, a natural log probability for each of a question's candidates."""


@dataclass(frozen=True)
class NBest:
    candidates: Sequence[str]
    features: Features
    answer: str = ""

    def best(self, size: int | None) -> Self:
        """The reader's best, in its order. None keeps them all."""
        order = np.argsort(np.negative(self.features["reader"]), kind="stable")[:size].tolist()
        features = {name: [values[n] for n in order] for name, values in self.features.items()}
        return type(self)([self.candidates[n] for n in order], features, self.answer)

    def correct(self) -> list[bool]:
        return [candidate.lower() == self.answer.lower() for candidate in self.candidates]
