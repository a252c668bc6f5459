"""What `FocusGenerator` asks of a model, whether that is an encoder-decoder or a chat model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from torch import Tensor

from pellucid.focus.examples import FocusExample
from pellucid.focus.settings import AttributionMethod, SteeringMethod
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords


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


class Adapter(Protocol):
    @property
    def default_method(self) -> AttributionMethod: ...

    def read(self, example: FocusExample) -> tuple[Subwords, Subwords]:
        """The source and the target, as far as the model reads them."""

    def write(self, example: FocusExample, method: SteeringMethod | None = None, strength: float = 1) -> str:
        """Without a method, it is unsteered."""

    def attribute(
        self, example: FocusExample, passages: Sequence[Span], method: AttributionMethod, verify: int
    ) -> Scores:
        """For sentences and passages that begin within the window."""
