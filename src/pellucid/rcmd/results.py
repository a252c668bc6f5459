"""What `compare` and `align` return."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pellucid.display.evidence import Displayable
from pellucid.text.results import Precision
from pellucid.text.spans import ScoredSpan, Span

AnySpan = TypeVar("AnySpan", bound=Span)


@dataclass(frozen=True)
class Link:
    a: Span
    b: Span
    score: float
    """This pair of words' part of the similarity."""
    aligned: bool
    """Whether `align` makes them partners. Mass also flows between words that are not."""


@dataclass(frozen=True)
class Match:
    a: Span
    b: Span
    cosine: float
    """How alike the two are. It is no part of a similarity."""


@dataclass(frozen=True)
class Sides(Generic[AnySpan]):
    """Spans of each of the two texts."""

    a: list[AnySpan]
    b: list[AnySpan]


@dataclass(frozen=True)
class RestParts:
    """What a token pair adds when it is no link. A pair counts under the first of these that applies."""

    special_tokens: float
    """Either token is no part of a word, like [CLS], [SEP] and a prompt."""
    unknown: float
    """Either word has a token that the model does not know."""
    unmatched: float
    """Either word has no partner."""


@dataclass(frozen=True, kw_only=True)
class Comparison(Displayable):
    warning: str | None = None
    """Says so if the model can read little of a text."""
    a: str
    b: str
    score: float
    """A weighted sum of cosines."""
    links: list[Link]
    rest: float
    """The links and `rest` sum to `score`."""
    rest_parts: RestParts
    unmatched: Sides[ScoredSpan]
    """The words that found no good partner, in the text's order. Their scores sum to `rest_parts.unmatched`."""
    differences: list[Match] = field(default_factory=list)
    """The partners that are not the same word, such as 30 and 60, in the first text's order. A score hides them."""
    method: str
    model: str
    precision: Precision = "exact"
    unknown: Sides[Span]
    unread: Sides[Span]

    def strongest_links(self, side: str) -> dict[Span, list[Link]]:
        """Return up to three of the strongest links for each word of one side, `a` or `b`."""
        found: dict[Span, list[Link]] = {}
        for link in self.links:
            if len(word_links := found.setdefault(getattr(link, side), [])) < 3:
                word_links.append(link)
        return found


@dataclass(frozen=True, kw_only=True)
class Alignment(Displayable):
    warning: str | None = None
    a: str
    b: str
    matches: list[Match]
    unmatched: Sides[Span]
    """The spans that found no good partner."""
    method: str
    model: str
    precision: Precision = "exact"
    unknown: Sides[Span]
    unread: Sides[Span]
