"""What `answer` returns."""

from dataclasses import dataclass

from pellucid.display.evidence import Displayable
from pellucid.text.results import Result
from pellucid.text.spans import ScoredSpan


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float
    """The weighted sum of its features."""
    features: dict[str, float]
    """Natural log probabilities: the reader's of the word, and each language model's of the filled-in query."""


@dataclass(frozen=True, kw_only=True)
class Answer(Result, Displayable):
    document: str
    query: str
    answer: str
    candidates: list[Candidate]
    """The reader's N best, re-ranked."""
    mentions: list[ScoredSpan]
    """The answer's places in the document. Their attention sums to the reader's probability of it."""
