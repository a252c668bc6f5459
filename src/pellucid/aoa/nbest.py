"""N-best lists: the reader's best candidates, each with the features that re-rank it."""

from dataclasses import dataclass

FEATURES = ("reader", "global", "local", "word_class")
"""In the order in which the paper adds them. Each is a natural log probability."""


@dataclass(frozen=True)
class NBest:
    candidates: list[str]
    """In the reader's order."""
    features: list[tuple[float, float, float, float]]
    answer: str
