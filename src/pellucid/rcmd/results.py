"""What `compare` returns."""

from dataclasses import dataclass

from pellucid.display.evidence import Displayable
from pellucid.text.spans import Span


@dataclass(frozen=True)
class Link:
    a: Span
    b: Span
    score: float
    """This pair of words' part of the similarity."""


@dataclass(frozen=True)
class Sides:
    """Spans of each of the two texts."""

    a: list[Span]
    b: list[Span]


@dataclass(frozen=True, kw_only=True)
class Comparison(Displayable):
    a: str
    b: str
    score: float
    """A weighted mean of cosines: 1 for equal texts."""
    links: list[Link]
    rest: float
    """The part of the score that involves a special token. The links and `rest` sum to `score`."""
    method: str
    model: str
    unknown: Sides
    unread: Sides
