"""Where spans of a text lie among a model's tokens, and what the model could not read."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pellucid.errors import InputError
from pellucid.text.markers import marker_reader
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
    types: Sequence[int] = ()
    """Each token's segment, for the models that are told it."""
    markers: Sequence[Span] = ()
    """Tokens such as [E1], which were added to the model's vocabulary to mark a place in a text."""

    def positions(self, span: Span) -> list[int]:
        """The tokens that share a character with `span`."""
        positions, starts, ends = self._of_the_text
        return positions[bisect_right(ends, span.start) : bisect_left(starts, span.end)]

    @cached_property
    def _of_the_text(self) -> tuple[list[int], list[int], list[int]]:
        positions = [position for position, (start, end) in enumerate(self.offsets) if start < end]
        return positions, [self.offsets[n][0] for n in positions], [self.offsets[n][1] for n in positions]


def split_subwords(
    tokenizer: Any, texts: Sequence[str], max_tokens: int, *, prompt: str = "", as_targets: bool = False
) -> list[Subwords]:
    """Tokenise with a Hugging Face tokenizer, keeping each text's first `max_tokens` tokens.

    The `prompt` comes before each text. Its tokens have no characters, like special ones, so it is never evidence.
    A literal [SEP] or </s> is text, and never the model's own separator.
    """
    return [sides[0] for sides in _split(tokenizer, [(text,) for text in texts], max_tokens, prompt, as_targets)]


def split_pairs(
    tokenizer: Any, pairs: Sequence[tuple[str, str]], max_tokens: int, *, prompt: str = ""
) -> list[list[Subwords]]:
    """Each pair as one input. Its two sides have the same ids, and each has offsets into its own text alone.

    In a pair that does not fit, the longer text is cut first.
    """
    return _split(tokenizer, pairs, max_tokens, prompt, as_targets=False)


def as_prefix(prompt: str | None) -> str:
    """A user's prompt, with one space after it."""
    if prompt is not None and not isinstance(prompt, str):
        raise InputError(f"The prompt must be a string, not {type(prompt).__name__}.")
    return f"{prompt.strip()} " if prompt and prompt.strip() else ""


def _split(
    tokenizer: Any, inputs: Sequence[tuple[str, ...]], max_tokens: int, prompt: str, as_targets: bool
) -> list[list[Subwords]]:
    """The tokenizer is never asked to truncate or pad, so the sides that it was saved with play no part."""
    if not inputs:
        return []
    firsts, *seconds = map(list, zip(*inputs, strict=True))
    given = {"text_target" if as_targets else "text": [prompt + text for text in firsts]}
    if seconds:
        given["text_pair"] = seconds[0]
    markers = marker_reader(tokenizer)
    marked = not as_targets and any(markers.occur_in(text) for texts in given.values() for text in texts)
    batch = (markers.tokenizer if marked else tokenizer)(**given, split_special_tokens=True, verbose=False)
    unknown_id = tokenizer.unk_token_id  # Slow to look up
    # SentencePiece has the special tokens in its vocabulary too, and finds them even so.
    structural = set(tokenizer.all_special_ids) - markers.ids if unknown_id is not None else set()

    def read(texts: tuple[str, ...], encoding: Any) -> list[Subwords]:
        sides, places, found, types = encoding.sequence_ids, encoding.offsets, encoding.ids, encoding.type_ids
        kept = _within_window(sides, max_tokens)
        ids = [unknown_id if found[n] in structural and sides[n] is not None else found[n] for n in kept]
        results = []
        for side, text in enumerate(texts):
            shift = 0 if side else len(prompt)
            own = [
                (max(start - shift, 0), max(end - shift, 0)) if owner == side else (0, 0)
                for owner, (start, end) in zip(sides, places, strict=True)
            ]
            offsets = [own[n] for n in kept]
            dropped = (own[n][0] for n in set(range(len(own))).difference(kept) if sides[n] == side)
            unread = trimmed(text, min(dropped, default=len(text)))
            if prompt and unread and not any(end for _, end in offsets):
                raise InputError(f"The prompt fills the model's window of {max_tokens} tokens.")
            unknown, marks = (
                [Span.of(text, *at) for token, at in zip(ids, offsets, strict=True) if token in wanted and at[1]]
                for wanted in ({unknown_id}, markers.ids)
            )
            results.append(Subwords(ids, offsets, unknown, unread, [types[n] for n in kept], marks))
        return results

    return list(map(read, inputs, batch.encodings))


def _within_window(sides: Sequence[int | None], max_tokens: int) -> Sequence[int]:
    """The positions to keep: the special tokens, whose side is None, and the start of each text."""
    if len(sides) <= max_tokens:
        return range(len(sides))
    special, *texts = ([n for n, owner in enumerate(sides) if owner == side] for side in (None, 0, 1))
    shorter, longer = sorted(texts, key=len)
    room = max(max_tokens - len(special), 0)
    shorter = shorter[: room // 2]
    return sorted([*special, *shorter, *longer[: room - len(shorter)]])


def trimmed(text: str, start: int) -> list[Span]:
    """The text from `start`, without the white space around it, if anything is left."""
    rest = text[start:].lstrip()
    start = len(text) - len(rest)
    return [Span.of(text, start, start + len(rest.rstrip()))] if rest else []


def as_list(items: Any, name: str) -> list[Any]:
    """A user's list, array or pandas column, by position. A column's missing values become None."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise InputError(f"Give a list of {name}, and not one {type(items).__name__}.")
    if hasattr(items, "columns"):  # A table would give the names of its columns
        raise InputError(f"Give one column of {name}, and not a whole table.")
    if hasattr(items, "isna"):
        return [None if missing else item for item, missing in zip(items.tolist(), items.isna(), strict=True)]  # type: ignore[attr-defined]
    return list(items.tolist() if hasattr(items, "tolist") else items)


def require_texts(texts: Iterable[str], name: str = "text") -> list[str]:
    listed = as_list(texts, "texts")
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
