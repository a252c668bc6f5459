"""What `attribute` and `steer` return."""

from dataclasses import dataclass

from pellucid.display.evidence import Displayable
from pellucid.text.results import Result
from pellucid.text.spans import ScoredSpan, Span


@dataclass(frozen=True, kw_only=True)
class Attribution(Result, Displayable):
    source: str
    target: str
    sentences: list[ScoredSpan]
    """Best first. A score is the fall in the target's log probability, in nats, without that sentence."""


@dataclass(frozen=True, kw_only=True)
class Steering(Result, Displayable):
    text: str
    """The source without its marks."""
    highlights: list[Span]
    output: str
