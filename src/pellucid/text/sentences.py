"""Sentences, with their offsets.

The library sentencex finds the stops, in any script. It is given a copy of each block in which what would mislead it is
blanked out, character for character, so its offsets hold in the text.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex
import sentencex

from pellucid.text.lines import MARKER, split_blocks
from pellucid.text.spans import Span
from pellucid.text.words import ABBREVIATIONS

_RAISED = "⁰¹²³⁴-⁹"
_CITATION = r"\[(?:\^?\d[\d,–-]{0,8}|[a-z]|[a-z]{1,20} (?:needed|\d{1,3}))\]"
_BLANKED = re.compile(rf"""{_CITATION}|[:;]-?[()]|[\s"„“”‘«»「」*_`{_RAISED}\ud800-\udfff]|(?<!\w)['’]|['’](?!\w)""")
"""Quotation marks are among them, since sentencex would keep a whole quotation as one sentence."""
_SHORTENED = "approx|avg|ca|cf|dept|eqs?|esp|est|excl|hrs|incl|max|min|misc|pp|tel"
_ABBREVIATED = re.compile(rf"\b(?:(?:{ABBREVIATIONS})\.|(?i:{_SHORTENED})\.(?= +[a-z\d(]))")
_PLAIN_WORD = re.compile(r"\b(?:me|no|I|Mo|Pa|May)(?=\. +[A-Z](?!\.))")
"""sentencex would take these for abbreviations, such as Maine's, and for an initial."""
_CLOSERS = re.compile(rf"""(?:[”’」){_RAISED}]|\s?»(?!\w)|["'*_`](?![A-Za-z])|“(?!\w)|{_CITATION})*""")
_GOES_ON = regex.compile(r"(?<![.。！？])\s*[a-z]|\s*(?![a-z])\p{Ll}|\s*[,;:.]|[-—]|(?<![a-z]{2}\.)(?<=\.)[A-Z]")
"""What follows a stop that ends no sentence, as in `"Stop!" he cried` and `K.R.Y.`"""
_THAI_GAP = re.compile(r"(?<=[ก-ฮะ-ๅ็-๎]) +(?=[ก-ฮเ-ไ])")
AT_ONCE = 4000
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
    plain = re.sub(r"(?<=[:.] \d)\.(?= [A-Z])", " ", plain)  # The number of a step, within a line
    plain = re.sub(r"\.\)(?= +[^a-z,;:. ])", ").", plain)
    uncased = plain.islower()
    plain = re.sub(r"[!?] +[a-z]|[！？][a-z]", lambda found: found[0].upper(), plain)  # `_GOES_ON` decides these
    for start, sentence in list(_segments(plain.rstrip()))[:-1]:
        words = sentence.rstrip()
        closers = _CLOSERS.match(block, opening + start + len(words))
        if words and closers and (uncased or not _GOES_ON.match(block, closers.end())):
            yield closers.end()


def _segments(plain: str) -> Iterator[tuple[int, str]]:
    """sentencex slows down on long Chinese texts, so it gets a part at a time, each from a sentence's start."""
    start = 0
    while start < len(plain):
        found = sentencex.get_sentence_boundaries("en", plain[start : start + AT_ONCE])
        if start + AT_ONCE >= len(plain):
            yield from ((start + sentence["start_index"], sentence["text"]) for sentence in found)
            return
        yield from ((start + sentence["start_index"], sentence["text"]) for sentence in found[:-1])
        start += (found[-1]["start_index"] if found else 0) or AT_ONCE // 2


def _thai_gaps(block: str) -> Iterator[int]:
    start = 0
    for gap in _THAI_GAP.finditer(block):
        if min(gap.start() - start, 2 * (len(block) - gap.end())) >= THAI_CLAUSE:
            yield (start := gap.end())
