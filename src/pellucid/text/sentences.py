"""Sentences, with their offsets."""

import re

from pellucid.text.spans import Span
from pellucid.text.words import ABBREVIATIONS

_BOUNDARY = re.compile(
    r"""(?P<stop>[.!?]+)["'”’)\]]*(?=\s+["'`“‘(\[_]*(?P<next>\w))|\n[^\S\n]*\n""",
)
_ABBREVIATED = re.compile(rf"(?:\b(?:{ABBREVIATIONS}|[A-HJ-Z])|\.[A-Za-z])\Z")


def split_sentences(text: str) -> list[Span]:
    """Cut at blank lines, and after a stop that a capital or digit follows (any word, if none has capitals)."""
    uncased = text == text.lower()
    cuts = [0]
    for match in _BOUNDARY.finditer(text):
        if match["stop"]:
            abbreviated = match["stop"] == "." and _ABBREVIATED.search(text, max(match.start() - 8, 0), match.start())
            if abbreviated or (match["next"].islower() and not uncased):
                continue
        cuts.append(match.end())
    sentences = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece = text[start:end]
        if sentence := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            sentences.append(Span(sentence, first, first + len(sentence)))
    return sentences
