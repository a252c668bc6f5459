"""What a training run leaves besides its weights."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    step: int
    metric: str
    """`loss`, averaged since the previous one, or the name of the dev metric."""
    value: float


@dataclass(frozen=True)
class History:
    measurements: list[Measurement]
    best_step: int
    """The step whose weights were kept."""
