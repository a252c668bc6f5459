"""Which nodes of a parse serve as evidence."""

from collections.abc import Iterable
from dataclasses import dataclass

from pellucid.parsing.parser import Parse
from pellucid.text.spans import ScoredSpan, Span
from pellucid.text.words import is_punctuation


@dataclass(frozen=True)
class ParsedExample:
    parse: Parse
    label: str


def short_phrases(parse: Parse, max_words: int) -> list[Span]:
    """The constituents of at most `max_words` words, not counting punctuation."""
    words = [word for word in parse.words if not is_punctuation(word.text)]
    return [
        Span(phrase.text, phrase.start, phrase.end)
        for phrase in parse.phrases
        if 0 < sum(phrase.overlaps(word) for word in words) <= max_words
    ]


def local_phrases(parse: Parse, max_words: int) -> list[Span]:
    """Short constituents and single words. A tag's node is a non-terminal too, and one word often decides."""
    words = [Span(word.text, word.start, word.end) for word in parse.words if not is_punctuation(word.text)]
    return list(dict.fromkeys([*short_phrases(parse, max_words), *words]))


def without_overlaps(ranked: Iterable[ScoredSpan]) -> list[ScoredSpan]:
    """Keep each phrase that overlaps no earlier one that was kept."""
    kept: list[ScoredSpan] = []
    for phrase in ranked:
        if not any(phrase.overlaps(other) for other in kept):
            kept.append(phrase)
    return kept
