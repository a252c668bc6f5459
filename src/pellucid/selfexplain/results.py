"""What `classify` returns."""

from collections.abc import Sequence
from dataclasses import dataclass

from pellucid.display.evidence import Displayable, notable
from pellucid.text.results import Result
from pellucid.text.spans import ScoredSpan


@dataclass(frozen=True)
class Phrase(ScoredSpan):
    probability_without: float | None = None
    """The label's probability when the phrase was really deleted. None if it was not."""


@dataclass(frozen=True)
class RetrievedConcept:
    text: str
    score: float
    """Its cosine with the input."""
    label: str
    source: str
    """The training sentence that it comes from, and that has this label."""


@dataclass(frozen=True, kw_only=True)
class Classification(Result, Displayable):
    text: str
    label: str
    probability: float
    probabilities: dict[str, float]
    phrases: list[Phrase]
    """Phrases that do not overlap, from the strongest support for the label to the strongest evidence against it.

    By default a score is the fall in the label's log odds without that phrase. LIL's scores have only an order.
    """
    concepts: list[RetrievedConcept]
    """The nearest training phrases. They are similar evidence, and not a cause of the label."""
    windows: int = 1
    """How many the text was read in."""

    @property
    def signed(self) -> bool:
        """Whether the scores are changes in log odds. LIL's have only an order."""
        return self.method.endswith("deletion")

    def shown(self) -> Sequence[ScoredSpan]:
        """The few phrases that a display has room for."""
        return notable(self.phrases) if self.signed else self.phrases[:3]


def by_probability(labels: Sequence[str], probabilities: Sequence[float]) -> dict[str, float]:
    return dict(sorted(zip(labels, probabilities, strict=True), key=lambda pair: -pair[1]))
