"""What `attribute` and `steer` return."""

from dataclasses import dataclass, field

from pellucid.display.evidence import Displayable
from pellucid.text.results import Result
from pellucid.text.spans import ScoredSpan, Span


@dataclass(frozen=True)
class Claim(Span):
    """A sentence of the target."""

    sentences: list[ScoredSpan]
    """The source's, scored for this claim's tokens given those before it. Best first."""


@dataclass(frozen=True, kw_only=True)
class Attribution(Result, Displayable):
    source: str
    target: str
    prompt: str
    sentences: list[ScoredSpan]
    """Best first. Under `loo`, a score is the fall in the target's log probability, in nats, without that sentence."""
    claims: list[Claim]
    target_unread: list[Span] = field(default_factory=list)
    """The end of a target that was too long to score."""


@dataclass(frozen=True, kw_only=True)
class Steering(Result, Displayable):
    """Its `method` is `unsteered` if no highlight was read, or the strength was 0."""

    source: str
    """Without its marks."""
    prompt: str
    highlights: list[Span]
    strength: float
    output: str
