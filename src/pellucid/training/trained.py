"""What training on a user's own data returns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from pellucid.errors import InputError
from pellucid.files import describe
from pellucid.training.history import History
from pellucid.training.settings import TrainingSettings

Model = TypeVar("Model")

DEV_SHARE = 0.1
SEED = 13
MIN_EXAMPLES = 10


@dataclass(frozen=True)
class DevScore:
    system: str
    metric: str
    value: float
    n: int
    label: str | None = None
    """Set only if the score covers that label's examples alone."""


@dataclass(frozen=True)
class SuspectLabel:
    """A training row whose label may be wrong. The probabilities are from a model that was not trained on it."""

    index: int
    """Its place among the texts, from 0."""
    text: str
    label: str
    probability: float
    suggested: str
    suggested_probability: float


@dataclass(frozen=True)
class Trained(Generic[Model]):
    model: Model
    scores: list[DevScore]
    """Held-out scores, beside baselines. The same examples chose the checkpoint, so new ones may score lower."""
    histories: dict[str, History]
    """The history of each stage of training, by the stage's name."""
    settings: dict[str, Any]
    balanced_scores: list[DevScore] = field(default_factory=list)
    """A classifier's macro-F1, in which every label counts the same, beside the same baselines."""
    suspect_labels: list[SuspectLabel] = field(default_factory=list)
    """For a classifier, likeliest to be wrong first."""


def schedule(
    examples: int, epochs: int | None, usual: range, batch_size: int, learning_rate: float, **rest: Any
) -> TrainingSettings:
    """By default, as many of the `usual` epochs as make 300 steps."""
    try:
        settings = TrainingSettings(
            epochs=usual[0] if epochs is None else epochs, batch_size=batch_size, learning_rate=learning_rate, **rest
        )
    except ValidationError as error:
        raise InputError(f"{describe(error)}.") from None
    needed = math.ceil(300 / max(math.ceil(examples / batch_size), 1))
    return settings.model_copy(update={"epochs": epochs or min(max(needed, usual[0]), usual[-1])})


def require_enough(distinct: int, what: str) -> None:
    if distinct < MIN_EXAMPLES:
        raise InputError(f"Training needs {MIN_EXAMPLES} different {what} or more, and there are {distinct}.")


def require_parallel(**columns: Sequence[object] | None) -> None:
    sizes = {name: len(column) for name, column in columns.items() if column is not None}
    if any(isinstance(column, str) for column in columns.values()) or len(set(sizes.values())) > 1:
        raise InputError(f"{' and '.join(sizes)} must be lists of the same length.")
