"""The interface that both parsers share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from pellucid.errors import InputError
from pellucid.text.results import Precision
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import LabelledSpan, Span
from pellucid.text.trees import ParsedSentence
from pellucid.text.words import plain_form, split_words

# Parsing is cubic in the length, and a run-on this long has no useful top-level structure.
MAX_WORDS = 120


@dataclass(frozen=True)
class Parse:
    text: str
    words: list[LabelledSpan]
    """Labelled with their Penn tags."""
    phrases: list[LabelledSpan]
    """Labelled with their categories, each parent before its children."""

    def within(self, span: Span) -> "Parse":
        """The parse of that part of the text alone."""
        words, phrases = (
            [inner.moved(-span.start) for inner in spans if span.start <= inner.start and inner.end <= span.end]
            for spans in (self.words, self.phrases)
        )
        return Parse(span.text, words, phrases)


class Parser(ABC):
    """A backend parses lists of words. Splitting, offsets and empty input are handled here."""

    origin: str
    """The model behind this parser."""
    precision: Precision = "exact"

    @abstractmethod
    def parse_words(self, sentences: list[list[str]]) -> list[ParsedSentence]:
        """Parse sentences that are not empty."""

    @abstractmethod
    def tag_words(self, sentences: list[list[str]]) -> list[list[str]]:
        """Tag sentences that are not empty, without the cost of parsing them."""

    def unknown(self, texts: Sequence[str]) -> list[list[Span]]:
        """Find the spans that the backend reads as an unknown token. A backend that reads characters has none."""
        return [[] for _ in texts]

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        """Parse each text, sentence by sentence."""
        if isinstance(texts, str):
            raise InputError("parse takes a list of texts, not one string.")
        pieces = [
            [
                words[start : start + MAX_WORDS]
                for sentence in split_sentences(text)
                for words in [split_words(text, sentence.start, sentence.end)]
                for start in range(0, len(words), MAX_WORDS)
            ]
            for text in texts
        ]
        sentences = [[plain_form(word.text) for word in piece] for text in pieces for piece in text]
        trees = iter(self.parse_words(sentences) if sentences else [])
        parses = []
        for text, text_pieces in zip(texts, pieces, strict=True):
            parse = Parse(text, [], [])
            for piece, tree in zip(text_pieces, islice(trees, len(text_pieces)), strict=True):
                for word, tag in zip(piece, tree.tags, strict=True):
                    parse.words.append(LabelledSpan(word.text, word.start, word.end, tag))
                for label, first, stop in tree.constituents:
                    start, end = piece[first].start, piece[stop - 1].end
                    parse.phrases.append(LabelledSpan(text[start:end], start, end, label))
            parses.append(parse)
        return parses

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """The Penn tag of each word of tokenised sentences."""
        if any(isinstance(sentence, str) for sentence in sentences):
            raise InputError("tag takes each sentence as a list of words, not as a string.")
        pieces = [
            [plain_form(word) for word in sentence[start : start + MAX_WORDS]]
            for sentence in sentences
            for start in range(0, len(sentence), MAX_WORDS)
        ]
        tags = (tag for piece in (self.tag_words(pieces) if pieces else []) for tag in piece)
        return [list(islice(tags, len(sentence))) for sentence in sentences]
