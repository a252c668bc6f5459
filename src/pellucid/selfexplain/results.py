"""What `classify` returns."""

from dataclasses import dataclass

from pellucid.display.evidence import Displayable
from pellucid.text.results import Result
from pellucid.text.spans import ScoredSpan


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
    phrases: list[ScoredSpan]
    """Phrases that do not overlap, best first. A score is a difference of two probabilities."""
    concepts: list[RetrievedConcept]
    """The nearest training phrases. They are similar evidence, and not a cause of the label."""
