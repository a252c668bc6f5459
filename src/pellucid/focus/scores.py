"""The scores that an adapter gives, before they become a result."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from torch import Tensor

from pellucid.text.spans import Span


@dataclass(frozen=True)
class Scores:
    """The tables have a row for the whole target, and then one for each claim that was read."""

    sentences: Tensor
    passages: Tensor
    log_probabilities: list[float]
    falls: list[float]
    """Each claim's loss of log probability without its best sentence, or without a fact and its repeats."""
    repeats: Sequence[Sequence[Span]] = ()
    """For each claim, if they were looked for."""
    verified: list[Span] = field(default_factory=list)
