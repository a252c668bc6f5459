"""Stretches of a text, by their offsets in code points."""

from dataclasses import dataclass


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

    def scored(self, score: float) -> "ScoredSpan":
        return ScoredSpan(self.text, self.start, self.end, score)


@dataclass(frozen=True)
class ScoredSpan(Span):
    score: float


@dataclass(frozen=True)
class LabelledSpan(Span):
    label: str
