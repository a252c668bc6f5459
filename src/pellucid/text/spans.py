"""Stretches of a text, by their offsets in code points."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from pellucid.errors import InputError


@dataclass(frozen=True)
class Span:
    """`original[start:end] == text`, where `original` is the text as the user gave it."""

    text: str
    start: int
    end: int

    @staticmethod
    def of(original: str, start: int, end: int) -> "Span":
        return Span(original[start:end], start, end)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def moved(self, by: int) -> Self:
        """Its place in a longer text, of which its own begins at `by`."""
        if not by:
            return self
        return replace(self, start=self.start + by, end=self.end + by)

    def scored(self, score: float) -> "ScoredSpan":
        return ScoredSpan(self.text, self.start, self.end, score)


@dataclass(frozen=True)
class ScoredSpan(Span):
    score: float


@dataclass(frozen=True)
class LabelledSpan(Span):
    label: str


Scored = TypeVar("Scored", bound=ScoredSpan)


def best_first(spans: Iterable[Scored]) -> list[Scored]:
    return sorted(spans, key=lambda span: -span.score)


def merged(text: str, spans: Iterable[Span]) -> list[Span]:
    """The same characters of `text`, in spans that do not overlap."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        first = joined.pop() if joined and joined[-1].end > span.start else span
        joined.append(Span.of(text, first.start, max(first.end, span.end)))
    return joined


def require_spans(text: str, spans: Iterable[Span]) -> list[Span]:
    """A user's spans of `text`, checked."""
    if not isinstance(spans, Iterable):
        raise InputError(f"Give a list of spans, not a {type(spans).__name__}.")
    listed = list(spans)
    for span in listed:
        within = isinstance(span, Span) and 0 <= span.start < span.end <= len(text)
        if not within or text[span.start : span.end] != span.text:
            raise InputError(f"{span!r} is not a span of its text. Make one with Span.of(text, start, end).")
    return listed
