"""Sentences, with their offsets.

The library sentencex finds the stops, in any script. It is given a copy of each block in which what would mislead it is
blanked out, character for character, so its offsets hold in the text.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from pellucid.text.lines import MARKER, split_blocks
from pellucid.text.spans import Span
from pellucid.text.words import ABBREVIATIONS

_CITATION = r"\[(?:\^?\d[\d,–-]{0,8}|[a-z]|[a-z]{1,20} (?:needed|\d{1,3}))\]"
_BLANKED = re.compile(rf"""{_CITATION}|[\s"“”‘«»「」*_`\ud800-\udfff]|(?<!\w)['’]|['’](?!\w)""")
"""Quotation marks are among them, since sentencex would keep a whole quotation as one sentence."""
_SHORTENED = "approx|avg|ca|cf|dept|eqs?|esp|est|excl|hrs|incl|max|min|misc|pp|tel"
_ABBREVIATED = re.compile(rf"\b(?:(?:{ABBREVIATIONS})\.|(?i:{_SHORTENED})\.(?= +[a-z\d(]))")
_PLAIN_WORD = re.compile(r"\b(?:me|no|I|Mo|Pa|May)(?=\. +[A-Z](?!\.))")
"""sentencex would take these for abbreviations, such as Maine's, and for an initial."""
_BEFORE_A_WORD = re.compile(r"[!?] +[a-z]")
_CLOSERS = re.compile(rf"""(?:[”’»」)]|["'*_`](?![A-Za-z])|{_CITATION})*""")
_GOES_ON = re.compile(r"(?<!\.)\s*[a-z]|\s*[,;:.]|[-—]|(?<![a-z]{2}\.)(?<=\.)[A-Z]")
"""What follows a stop that ends no sentence, as in `"Stop!" he cried` and `K.R.Y.`"""
_THAI_GAP = re.compile(r"(?<=[ก-ฮะ-ๅ็-๎]) +(?=[ก-ฮเ-ไ])")
THAI_CLAUSE = 60
"""Thai has no stop, and a space may end a name as well as a sentence. One ends a piece of this many characters."""


def split_sentences(text: str) -> list[Span]:
    """Cut at stops, and between the items of a list, chat lines, headlines and paragraphs. Only white space is lost."""
    sentences = []
    for first, last in split_blocks(text):
        block = text[first:last]
        for start, end in pairwise(sorted({0, *_stops(block), *_thai_gaps(block), len(block)})):
            piece = block[start:end]
            if sentence := piece.strip():
                place = first + start + len(piece) - len(piece.lstrip())
                sentences.append(Span(sentence, place, place + len(sentence)))
    return sentences


def _stops(block: str) -> Iterator[int]:
    """Where each sentence ends, after any closing marks and citations."""
    opening = marker.end() if (marker := MARKER.match(block)) else 0
    plain = _BLANKED.sub(lambda found: " " * len(found[0]), block[opening:])
    plain = _ABBREVIATED.sub(lambda found: found[0].replace(".", " "), plain)
    plain = _PLAIN_WORD.sub(lambda found: "0" * len(found[0]), plain)
    plain = re.sub(r"\.\)(?= +[^a-z,;:. ])", ").", plain)
    if uncased := plain.islower():
        plain = _BEFORE_A_WORD.sub(lambda found: found[0].upper(), plain)
    for sentence in sentencex.get_sentence_boundaries("en", plain.rstrip())[:-1]:
        words = sentence["text"].rstrip()
        closers = _CLOSERS.match(block, opening + sentence["start_index"] + len(words))
        if words and closers and (uncased or not _GOES_ON.match(block, closers.end())):
            yield closers.end()


def _thai_gaps(block: str) -> Iterator[int]:
    start = 0
    for gap in _THAI_GAP.finditer(block):
        if min(gap.start() - start, 2 * (len(block) - gap.end())) >= THAI_CLAUSE:
            yield (start := gap.end())
