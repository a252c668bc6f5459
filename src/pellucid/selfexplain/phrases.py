"""Which nodes of a parse serve as evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pellucid.corpora.examples import LabelledText
from pellucid.parsing.parser import Parse, Parser
from pellucid.text.spans import Scored, Span, best_first
from pellucid.text.subwords import Subwords
from pellucid.text.windows import Window
from pellucid.text.words import is_punctuation


@dataclass(frozen=True)
class ParsedExample:
    parse: Parse
    label: str


def parse_examples(parser: Parser, rows: Sequence[LabelledText]) -> list[ParsedExample]:
    parses = parser.parse([row.text for row in rows])
    return [ParsedExample(parse, row.label) for parse, row in zip(parses, rows, strict=True)]


def words_of(parse: Parse) -> list[Span]:
    """Punctuation is no word, here or in any count of words."""
    return [Span(word.text, word.start, word.end) for word in parse.words if not is_punctuation(word.text)]


def short_phrases(parse: Parse, max_words: int) -> list[Span]:
    """The constituents of at most `max_words` words."""
    words = words_of(parse)
    return [
        Span(phrase.text, phrase.start, phrase.end)
        for phrase in parse.phrases
        if 0 < sum(map(phrase.overlaps, words)) <= max_words
    ]


def local_phrases(parse: Parse, max_words: int) -> list[Span]:
    """Short constituents and single words. A tag's node is a non-terminal too, and one word often decides.

    The whole of a short text is left out: it explains nothing, and it would hide every phrase within it.
    """
    words = words_of(parse)
    return list(dict.fromkeys([*short_phrases(parse, min(max_words, len(words) - 1)), *words]))


def without_overlaps(ranked: Iterable[Scored]) -> list[Scored]:
    """Keep each phrase that overlaps no earlier one that was kept."""
    kept: list[Scored] = []
    taken: set[int] = set()
    for phrase in ranked:
        if taken.isdisjoint(characters := range(phrase.start, phrase.end)):
            kept.append(phrase)
            taken.update(characters)
    return kept


def is_known(phrase: Span, unknown: Sequence[Span]) -> bool:
    """What the model read as its unknown token is never evidence: any other such word would have done the same."""
    return not any(map(phrase.overlaps, unknown))


def deletable(parse: Parse, subwords: Subwords, max_words: int) -> list[Span]:
    """The phrases that the model read and knows. A marker is part of the question, and so no evidence."""
    barred = [*subwords.unknown, *subwords.markers]
    return [span for span in local_phrases(parse, max_words) if subwords.positions(span) and is_known(span, barred)]


def deletable_in_windows(parse: Parse, windows: Sequence[Window], max_words: int) -> list[list[Span]]:
    """Each window's, with offsets into the whole text."""
    return [
        [span.moved(window.span.start) for span in deletable(parse.within(window.span), window.subwords, max_words)]
        for window in windows
    ]


def strongest(phrases: Iterable[Scored]) -> list[Scored]:
    """Phrases that do not overlap, by the size of their scores: evidence against a label counts as much."""
    return without_overlaps(sorted(phrases, key=lambda phrase: -abs(phrase.score)))


def within_budget(phrases: Sequence[Scored], parse: Parse, share: float) -> list[Scored]:
    """The best phrases that hold this share of the words in the window, rounded, and at least one."""
    words = sum(any(map(word.overlaps, phrases)) for word in words_of(parse))
    return within_words(phrases, parse, max(1, int(share * words + 0.5)))


def within_words(phrases: Sequence[Scored], parse: Parse, count: int) -> list[Scored]:
    """The best phrases that do not overlap and together hold `count` words, or all that there are.

    A phrase that is too long is passed over. Every word is a phrase, so any ranking fills the budget exactly.
    """
    words, left = words_of(parse), count
    kept: list[Scored] = []
    for phrase in best_first(phrases):
        size = sum(map(phrase.overlaps, words))
        if size <= left and not any(map(phrase.overlaps, kept)):
            kept.append(phrase)
            left -= size
    return kept
