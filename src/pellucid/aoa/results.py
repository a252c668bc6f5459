"""What `answer` returns."""

from dataclasses import dataclass, field

from pellucid.display.evidence import Displayable
from pellucid.text.results import Result
from pellucid.text.spans import ScoredSpan, Span


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float
    """Its lead over the best of the others, in the weighted sum of features. Only the answer's is positive."""
    features: dict[str, float]
    """Natural log probabilities: the reader's of the word, and each language model's with the blank filled in."""
    shares: dict[str, float]
    """Each feature's part of that lead."""


@dataclass(frozen=True, kw_only=True)
class Answer(Result, Displayable):
    document: str
    query: str
    answer: str
    candidates: list[Candidate]
    """The reader's N best, re-ranked."""
    mentions: list[ScoredSpan]
    """The answer's places in the document. Their attention sums to the reader's probability of it."""
    query_words: list[ScoredSpan]
    """The same probability, divided among the words of the query whose attention gave it."""
    query_unknown: list[Span] = field(default_factory=list)
    """The reader tells its unknown words apart, and matches them across the two texts, so they can be evidence."""
