"""Covering a text that is longer than a model reads at once."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pellucid.text.sentences import split_sentences
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords, split_subwords
from pellucid.text.words import split_words

CHARACTERS_PER_TOKEN = 20
"""More than real text has. Only so much is tokenised to find where a window ends."""


@dataclass(frozen=True)
class Window:
    span: Span
    subwords: Subwords
    """With offsets into the window's own text."""


def split_windows(tokenizer: Any, texts: Sequence[str], max_tokens: int, prompt: str = "") -> list[list[Window]]:
    """Each text as windows that do not overlap, each after the `prompt`. One that fits is a single window.

    A window holds as many whole sentences as fit. Only a longer sentence is cut, between words if it can be.
    """
    return [
        _cover(tokenizer, text, max_tokens, prompt) if subwords.unread else [Window(Span(text, 0, len(text)), subwords)]
        for text, subwords in zip(texts, split_subwords(tokenizer, texts, max_tokens, prompt=prompt), strict=True)
    ]


def count_tokens(windows: Sequence[Window]) -> int:
    return sum(len(window.subwords.ids) for window in windows)


def shares(windows: Sequence[Window]) -> list[float]:
    """Each one's part of the tokens."""
    total = count_tokens(windows)
    return [len(window.subwords.ids) / total for window in windows]


def unknown_in(windows: Sequence[Window]) -> list[Span]:
    return [span.moved(window.span.start) for window in windows for span in window.subwords.unknown]


def _cover(tokenizer: Any, text: str, max_tokens: int, prompt: str) -> list[Window]:
    sentences, words = ([span.start for span in split(text)] for split in (split_sentences, split_words))
    windows, start = [], words[0]
    while start < len(text):
        end = min(start + CHARACTERS_PER_TOKEN * max_tokens, len(text))
        settled = end == len(text)
        while True:
            piece = text[start:end].rstrip()
            (subwords,) = split_subwords(tokenizer, [piece], max_tokens, prompt=prompt)
            if (settled and not subwords.unread) or len(piece) == 1:
                break
            limit = start + max(subwords.unread[0].start, 1) if subwords.unread else end
            cuts = (starts[bisect_right(starts, limit) - 1] for starts in (sentences, words))
            end, settled = next((cut for cut in cuts if cut > start), limit), True
        windows.append(Window(Span(piece, start, start + len(piece)), subwords))
        start = len(text) - len(text[end:].lstrip())
    return windows
