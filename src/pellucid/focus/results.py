"""What `attribute` and `steer` return."""

from dataclasses import dataclass, field

from pellucid.display.evidence import Displayable
from pellucid.text.results import Result
from pellucid.text.spans import ScoredSpan, Span


@dataclass(frozen=True, kw_only=True)
class Attribution(Result, Displayable):
    source: str
    target: str
    sentences: list[ScoredSpan]
    """Best first. A score is the fall in the target's log probability, in nats, without that sentence."""
    target_unread: list[Span] = field(default_factory=list)
    """The end of a target that was too long to score."""


@dataclass(frozen=True, kw_only=True)
class Steering(Result, Displayable):
    text: str
    """The source without its marks."""
    highlights: list[Span]
    output: str
