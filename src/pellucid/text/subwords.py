"""Where spans of a text lie among a model's tokens, and what the model could not read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pellucid.errors import InputError
from pellucid.text.spans import Span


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
        return [
            position
            for position, (start, end) in enumerate(self.offsets)
            if start < end and start < span.end and span.start < end
        ]


def split_subwords(
    tokenizer: Any, texts: Sequence[str], max_tokens: int, *, as_targets: bool = False
) -> list[Subwords]:
    """Tokenise with a Hugging Face tokenizer, keeping each text's first `max_tokens` tokens."""
    if not texts:
        return []
    given = {"text_target" if as_targets else "text": list(texts)}
    batch = tokenizer(**given, truncation=True, max_length=max_tokens, return_offsets_mapping=True)
    results = []
    for text, ids, offsets in zip(texts, batch["input_ids"], batch["offset_mapping"], strict=True):
        unknown = [
            Span.of(text, start, end)
            for token, (start, end) in zip(ids, offsets, strict=True)
            if token == tokenizer.unk_token_id and start < end
        ]
        rest = text[max((end for _, end in offsets), default=0) :].lstrip()
        start = len(text) - len(rest)
        cut_off = len(ids) == max_tokens and bool(rest)
        unread = [Span.of(text, start, start + len(rest.rstrip()))] if cut_off else []
        results.append(Subwords(ids, [(start, end) for start, end in offsets], unknown, unread))
    return results


def require_text(text: str, name: str) -> None:
    """Refuse what no model can read, by the name that the user knows it under."""
    if not isinstance(text, str):
        raise InputError(f"The {name} must be a string, not {type(text).__name__}.")
    if not text.strip():
        raise InputError(f"The {name} is empty.")
    if broken := re.search("[\ud800-\udfff]", text):
        raise InputError(f"The {name} has half of a character at offset {broken.start()}. Was it decoded wrongly?")
