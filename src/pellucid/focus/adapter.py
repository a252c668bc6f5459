"""What `FocusGenerator` asks of a model, whether that is an encoder-decoder or a chat model."""

from collections.abc import Sequence
from typing import Protocol

from pellucid.focus.attribution import AttributionMethod
from pellucid.focus.examples import FocusExample
from pellucid.focus.scores import Scores
from pellucid.focus.settings import SteeringMethod
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords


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
