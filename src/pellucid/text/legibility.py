"""How much of a text a model can read. It answers whatever it is given, so this has to be said for it."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import regex

from pellucid.text.spans import Span
from pellucid.text.subwords import split_subwords

MOST_UNKNOWN = 0.3
MOST_FRAGMENTED = 0.75
"""Shares of a text's letters, digits and symbols. `python -m benchmarks legibility` shows where real texts fall."""

_COUNTED = regex.compile(r"[\p{L}\p{N}\p{S}]")
_ALPHABETIC = regex.compile(r"[\p{L}--[\p{Latin}\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]]", regex.VERSION1)
"""The letters of scripts in which one alone means little. Latin is left out, as codes and names are spelt out in it."""


def legibility_warning(tokenizer: Any, texts: Mapping[str, str], unknown: Sequence[Span]) -> str | None:
    """`texts` are by the names that the user knows them under, and `unknown` is what the model found in any."""
    for name, text in texts.items():
        if text.isascii() and not unknown:
            continue
        (subwords,) = split_subwords(tokenizer, [text], sys.maxsize)
        if text.strip() and not any(end for _, end in subwords.offsets):
            return _warning(name, "it drops every character")
        if warning := unknown_warning(name, text, subwords.unknown):
            return warning
        share = _share(text, {*_places(subwords.unknown), *_fragmented(text, subwords.offsets)})
        if share >= MOST_FRAGMENTED:
            return _warning(name, f"it reads {share:.0%} of the characters only singly, or as bytes")
    return None


def unknown_warning(name: str, text: str, unknown: Iterable[Span], most: float = MOST_UNKNOWN) -> str | None:
    share = _share(text, _places(unknown))
    return (
        _warning(name, f"{share:.0%} of the characters are in words that it does not know") if share >= most else None
    )


def _warning(name: str, reason: str) -> str:
    return f"The model can read little of the {name}: {reason}. Do not rely on this result."


def _places(spans: Iterable[Span]) -> set[int]:
    return {place for span in spans for place in range(span.start, span.end)}


def _fragmented(text: str, offsets: Sequence[tuple[int, int]]) -> set[int]:
    """Some tokenizers have no unknown token. They spell a script that they never saw, in letters or in bytes."""
    tokens = Counter(place for start, end in offsets for place in range(start, end) if not text[place].isascii())
    pieces = ((start, end) for start, end in offsets if len(_COUNTED.findall(text, start, end)) == 1)
    spelt = {letter.start() for piece in pieces for letter in _ALPHABETIC.finditer(text, *piece)}
    return spelt | {place for place, count in tokens.items() if count > 1}


def _share(text: str, places: set[int]) -> float:
    counted = [character.start() for character in _COUNTED.finditer(text)]
    return sum(place in places for place in counted) / (len(counted) or 1)
