"""What `attribute` and `steer` return."""

from dataclasses import dataclass, field
from typing import Literal

from pellucid.display.evidence import Displayable, signed
from pellucid.text.results import Result
from pellucid.text.spans import ScoredSpan, Span

Status = Literal["traced", "no_source", "unread"]


@dataclass(frozen=True)
class Passage(ScoredSpan):
    id: str


@dataclass(frozen=True)
class Claim(Span):
    """A sentence of the target."""

    sentences: list[ScoredSpan]
    """The source's, scored for this claim's tokens given those before it. Best first, and none that was unread."""
    status: Status = "traced"
    """`no_source` if no sentence stands out, and `unread` if the claim lies past the window and has no scores.

    An unread claim's `sentences` holds one empty span at 0, for programs that take the first.
    """
    log_probability: float | None = None
    """With the whole source. None if it is unread."""
    passages: list[Passage] = field(default_factory=list)
    repeats: list[Span] = field(default_factory=list)
    """Sentences that stand in for one another. Each one's score has an equal share of what they matter together."""

    @property
    def stand_ins(self) -> list[Span]:
        """The other repeats, if its best sentence is one."""
        others = [span for span in self.repeats if span.start != self.sentences[0].start]
        return others if len(others) < len(self.repeats) else []

    @property
    def sources(self) -> list[Span]:
        """If it is traced: its best sentence, any that stand in for it, and two more if they matter half as much."""
        if self.status != "traced":
            return []
        best, *others = self.sentences[:3]
        return [best, *self.stand_ins, *(span for span in others if span.score >= best.score / 2)]

    @property
    def finding(self) -> str:
        """Its best sentence, or why it has none."""
        reasons = {"no_source": "No sentence stands out.", "unread": "Not read: it is past the model's window."}
        return reasons.get(self.status) or self.sentences[0].text


@dataclass(frozen=True, kw_only=True)
class Attribution(Result, Displayable):
    source: str
    target: str
    prompt: str
    sentences: list[ScoredSpan]
    """Best first. Under `loo`, a score is the fall in the target's log probability, in nats, without that sentence.

    Those past the window come last, at 0.
    """
    claims: list[Claim]
    target_unread: list[Span] = field(default_factory=list)
    """The end of a target that was too long to score."""
    question: str = ""
    passages: list[Passage] = field(default_factory=list)
    """If the source was given as passages: those that were read, best first."""
    verified: list[Span] = field(default_factory=list)
    """Under `cached_loo`, the sentences that were really deleted. Every other score is an estimate.

    The score of one that is among a claim's `repeats` still includes its share of theirs.
    """

    def is_estimate(self, span: Span) -> bool:
        measured = not isinstance(span, Passage) and Span(span.text, span.start, span.end) in self.verified
        return self.method == "cached_loo" and not measured

    def is_shared(self, span: Span) -> bool:
        """Whether its score includes a share of what it and its repeats matter together."""
        return any(
            span.start == other.start and span.end == other.end for claim in self.claims for other in claim.repeats
        )

    def written(self, span: ScoredSpan, digits: int = 1) -> str:
        """Its score, with ≈ if that is an estimate, and * if it is shared."""
        return "≈" * self.is_estimate(span) + signed(span.score, digits).removeprefix("≈") + "*" * self.is_shared(span)

    def passage_of(self, span: Span) -> str:
        """Its id, or nothing if the source was one text."""
        return next((passage.id for passage in self.passages if passage.overlaps(span)), "")

    def read_sentences(self) -> list[ScoredSpan]:
        """Those that have a score, best first."""
        return [span for span in self.sentences if not any(rest.start <= span.start for rest in self.unread)]

    def notable_sentences(self) -> list[ScoredSpan]:
        """The best eight, and each claim's sources."""
        starts = {span.start for claim in self.claims for span in claim.sources}
        return [span for place, span in enumerate(self.read_sentences()) if place < 8 or span.start in starts]

    @property
    def needs_claims(self) -> bool:
        """Whether the claims say more than the scores for the whole target do."""
        return len(self.claims) > 1 or not self.traced or any(claim.stand_ins for claim in self.claims)

    @property
    def traced(self) -> bool:
        """Whether any claim has a source."""
        return any(claim.status == "traced" for claim in self.claims)


@dataclass(frozen=True, kw_only=True)
class Steering(Result, Displayable):
    """Its `method` is `unsteered` if no highlight was read, or the strength was 0."""

    source: str
    """Without its marks."""
    prompt: str
    highlights: list[Span]
    strength: float
    output: str
    question: str = ""
    unsteered: str | None = None
    """What the model writes with no highlight, if `with_unsteered` asked for it."""
