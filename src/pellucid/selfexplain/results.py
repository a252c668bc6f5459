"""What `classify` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pellucid.display.evidence import Displayable, notable
from pellucid.selfexplain.settings import ProblemType
from pellucid.text.results import Result
from pellucid.text.spans import ScoredSpan, Span

SHOWN_RANKS = 3
"""How many of LIL's phrases a display shows."""


@dataclass(frozen=True)
class Phrase(ScoredSpan):
    probability_without: float | None = None
    """The label's probability when the phrase was really deleted. None if it was not, and in a regression."""
    output_without: float | None = None
    """Likewise for the result's `output`."""
    estimated: bool = True
    """Whether the phrase was never deleted, so that its score is only a prediction or a rank. Those two set it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "estimated", self.probability_without is None and self.output_without is None)


@dataclass(frozen=True)
class RetrievedConcept:
    text: str
    score: float
    """Its cosine with the input."""
    label: str
    source: str
    """The training sentence that it comes from, and that has this label."""
    source_start: int | None = None
    """Where it begins in `source`."""

    def around(self, characters: int = 100) -> tuple[str, str]:
        """Up to that much of its sentence on each side of it."""
        start = self.source.find(self.text) if self.source_start is None else self.source_start
        before, after = self.source[:start], self.source[start + len(self.text) :]
        return (
            "…" * (len(before) > characters) + before[-characters:],
            after[:characters] + "…" * (len(after) > characters),
        )


@dataclass(frozen=True, kw_only=True)
class Classification(Result, Displayable):
    text: str
    label: str
    """The label that is explained: the likeliest, unless another was asked for."""
    probability: float | None
    """None in a regression."""
    probabilities: dict[str, float]
    phrases: list[Phrase]
    """Phrases that do not overlap, from the strongest support for the label to the strongest evidence against it.

    By default a score is the fall in the label's log odds without that phrase. LIL's scores have only an order.
    """
    concepts: list[RetrievedConcept]
    """The nearest training phrases. They are similar evidence, and not a cause of the label."""
    windows: int = 1
    """How many the text was read in."""
    problem_type: ProblemType = "single_label_classification"
    output: float | None = None
    """The label's log odds, or a regression's value. A reranker's score is this."""
    predicted: list[str] = field(default_factory=list)
    """The likeliest label. Where labels are independent, all that pass a half."""
    text_pair: str | None = None
    pair_phrases: list[Phrase] = field(default_factory=list)
    pair_unknown: list[Span] = field(default_factory=list)
    pair_unread: list[Span] = field(default_factory=list)
    """These three are of `text_pair`."""
    exhaustive: bool = True
    """False if the text was so long that only some of its phrases have scores."""

    @property
    def signed(self) -> bool:
        """Whether the scores are changes in the output. LIL's have only an order."""
        return self.method.endswith("deletion")

    def shown(self, *, pair: bool = False) -> list[Phrase]:
        """The few phrases that a display has room for. Once any was really deleted, estimated scores are left out."""
        phrases = self.pair_phrases if pair else self.phrases
        if self.signed:
            phrases = [phrase for phrase in phrases if not phrase.estimated] or phrases
        return to_show(phrases, signed=self.signed)

    @property
    def runner_up(self) -> str | None:
        """The second likeliest label, if the model has two."""
        return next(iter(list(self.probabilities)[1:]), None)

    def notes(self) -> list[str]:
        """What a display says beside the label."""
        notes = [f"output {self.output:.3f}"] if self._shows_output else []
        notes += [] if self.probability is None else [f"probability {self.probability:.3f}"]
        if self.probabilities.keys() - {self.label} and self.output is not None and self.predicted != [self.label]:
            notes.append(f"the model chooses {' and '.join(self.predicted) or 'no label'}")
        notes += [f"over {self.windows} windows"] * (self.windows > 1)
        notes += ["some phrases were left unscored"] * (not self.exhaustive and self.method != "post_hoc_deletion")
        if not self.signed:
            return [*notes, "phrases in LIL's order"]
        if any(phrase.estimated for phrase in self.shown()):
            return [*notes, "scores are estimates, as no phrase was really deleted"]
        deleted = "phrases" if self.exhaustive else "the promising phrases only"
        return notes + [f"explained post hoc, by really deleting {deleted}"] * (self.method == "post_hoc_deletion")

    def change(self, phrase: Phrase) -> str:
        """Before and after the phrase was really deleted."""
        if self._shows_output:
            return f"{self.output:.3f} → {phrase.output_without:.3f}"
        return f"{self.probability:.3f} → {phrase.probability_without:.3f}"

    @property
    def measure(self) -> str:
        """What `change` is a change in."""
        return "Output" if self._shows_output else f"Probability of {self.label}"

    @property
    def _shows_output(self) -> bool:
        return len(self.probabilities) < 2


def to_show(ranked: Sequence[Phrase], *, signed: bool) -> list[Phrase]:
    return notable(ranked) if signed else list(ranked[:SHOWN_RANKS])


def by_probability(labels: Sequence[str], probabilities: Sequence[float]) -> dict[str, float]:
    return dict(sorted(zip(labels, probabilities, strict=True), key=lambda pair: -pair[1]))
