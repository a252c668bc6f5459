"""Which line breaks end a sentence, and which only wrap one."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

import regex

MARKER = re.compile(r"\s*(?:[-*+–—>]|\#{1,6}|\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)])\s+|\s*[•◦▪‣·●]")
"""What opens an item of a list, or a heading or a quotation in Markdown."""
_SPEAKER = re.compile(r"\s*(?:\[?\d\d?:\d\d|<\w+>|\w[\w.'’-]{0,30}(?: \w{1,30})?(?::\s|：))")
_STANDS_ALONE = re.compile(r"\s*(?:\#{1,6}\s|\||```|[-=*_]{3,}\s*$)")
"""Markdown's headings, tables, fences and rules."""
_STOP = regex.compile(r"(?<!\b\p{Lu})\p{Sentence_Terminal}(?![a-z\d])")
_OPENS_A_SENTENCE = re.compile(r"(?:The|An|It|He|She|We|They|This|That|There|In|On|At|But)\b")
"""Within a sentence, these words would have no capital, so a first line before one is a headline."""

WRAP_WIDTHS = range(40, 161)
"""In characters. Narrower lines are taken for a list if each opens with a capital, and wider ones were not wrapped."""
FULL = 0.8
"""The share of a paragraph's width that a line must fill, with the next word, to have been wrapped."""


def split_blocks(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each paragraph, list item, chat line and headline. No sentence crosses one."""
    for paragraph in re.finditer(r"(?m)(?:^[^\S\n]*\S[^\n]*\n?)+", text):
        lines = re.findall(r"[^\n]+\n?", paragraph[0])
        starts = list(accumulate(map(len, lines), initial=paragraph.start()))
        ends = [start for start, wraps in zip(starts[1:], _wraps(lines), strict=False) if not wraps]
        yield from pairwise([starts[0], *ends, starts[-1]])


def _wraps(lines: list[str]) -> Iterator[bool]:
    """For each line but the last, whether its sentence may go on in the next."""
    if not lines[1:]:
        return
    # An address may overflow its line, so it says nothing of the width.
    width = max((len(line.rstrip()) for line in lines if not re.search(r"[!-~]{30}", line)), default=0)
    last_stop = max((number for number, line in enumerate(lines) if _STOP.search(line)), default=-1)
    informal = lines[0].lstrip()[0].islower()
    speakers = (_SPEAKER.match(line) and (informal or not line.lstrip()[0].islower()) for line in lines)
    items = [bool(speaker or MARKER.match(line)) for line, speaker in zip(lines, speakers, strict=True)]
    is_list = sum(items) > 1 and (items[0] or lines[0].rstrip().endswith(":") or 2 * sum(items) > len(lines))
    every_line_capitalised = all(line.lstrip()[0].isupper() for line in lines)
    for number, (line, following) in enumerate(pairwise(lines)):
        line, word, stop_follows = line.rstrip(), following.split()[0], number < last_stop
        full = len(line) + 1 + len(word if word.isascii() else word[:20]) > FULL * width and width < WRAP_WIDTHS.stop
        if _STANDS_ALONE.match(line) or _STANDS_ALONE.match(following):
            yield False
        elif line.lstrip()[0] == word == ">":
            yield word != following.strip() and following.split()[1][0].islower()
        elif items[number + 1] and (is_list or not full or line.endswith(":")):
            yield False
        elif following[0].isspace() and (word[0].islower() or is_list or items[0]):
            yield True
        elif word[0].islower():
            yield (stop_follows and (not informal or (full and width > 20))) or (full and width > 60)
        else:
            in_prose = last_stop >= 0 and (width in WRAP_WIDTHS or not (every_line_capitalised or informal))
            yield full and in_prose and not (number == 0 and _OPENS_A_SENTENCE.match(word))
