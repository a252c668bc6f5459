"""Where spans of a text lie among a model's tokens, and what the model could not read."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pellucid.errors import InputError
from pellucid.text.spans import Span

MAX_CHARACTERS = 100_000
"""In one text: about 35 pages."""


@dataclass(frozen=True)
class Subwords:
    """One text as a model reads it."""

    ids: list[int]
    offsets: list[tuple[int, int]]
    """Each token's characters; empty for the special tokens that the tokenizer adds."""
    unknown: list[Span]
    """What became the unknown token."""
    unread: list[Span]
    """What lies past the model's window."""

    def positions(self, span: Span) -> list[int]:
        """The tokens that share a character with `span`."""
        positions, starts, ends = self._of_the_text
        return positions[bisect_right(ends, span.start) : bisect_left(starts, span.end)]

    @cached_property
    def _of_the_text(self) -> tuple[list[int], list[int], list[int]]:
        positions = [position for position, (start, end) in enumerate(self.offsets) if start < end]
        return positions, [self.offsets[n][0] for n in positions], [self.offsets[n][1] for n in positions]


def split_subwords(
    tokenizer: Any, texts: Sequence[str], max_tokens: int, *, as_targets: bool = False
) -> list[Subwords]:
    """Tokenise with a Hugging Face tokenizer, keeping each text's first `max_tokens` tokens.

    A literal [SEP] or </s> is text, and never the model's own separator.
    """
    if not texts:
        return []
    given = {"text_target" if as_targets else "text": list(texts)}
    batch = tokenizer(
        **given, truncation=True, max_length=max_tokens, return_offsets_mapping=True, split_special_tokens=True
    )
    # SentencePiece has the special tokens in its vocabulary too, and finds them even so.
    unknown_id = tokenizer.unk_token_id  # Slow to look up
    special = set(tokenizer.all_special_ids) if unknown_id is not None else set()
    results = []
    for text, found, offsets in zip(texts, batch["input_ids"], batch["offset_mapping"], strict=True):
        ids = [
            unknown_id if token in special and start < end else token
            for token, (start, end) in zip(found, offsets, strict=True)
        ]
        unknown = [
            Span.of(text, start, end)
            for token, (start, end) in zip(ids, offsets, strict=True)
            if token == unknown_id and start < end
        ]
        rest = text[max((end for _, end in offsets), default=0) :].lstrip()
        start = len(text) - len(rest)
        cut_off = len(ids) == max_tokens and bool(rest)
        unread = [Span.of(text, start, start + len(rest.rstrip()))] if cut_off else []
        results.append(Subwords(ids, [(start, end) for start, end in offsets], unknown, unread))
    return results


def require_texts(texts: Iterable[str], name: str = "text") -> list[str]:
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise InputError(f"Give a list of texts, and not one {type(texts).__name__}.")
    listed = list(texts)
    for number, text in enumerate(listed, start=1):
        require_text(text, f"{name} at position {number}" if len(listed) > 1 else name)
    return listed


def require_text(text: str, name: str) -> None:
    """Refuse what no model can read, by the name that the user knows it under."""
    if not isinstance(text, str):
        raise InputError(f"The {name} must be a string, not {type(text).__name__}.")
    if not text.strip():
        raise InputError(f"The {name} is empty.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The {name} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it.")
    if broken := re.search("[\ud800-\udfff]", text):
        raise InputError(f"The {name} has half of a character at offset {broken.start()}. Was it decoded wrongly?")
