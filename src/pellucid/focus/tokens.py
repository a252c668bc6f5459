"""Examples as a model reads them."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pellucid.errors import InputError
from pellucid.focus.examples import FocusExample
from pellucid.focus.settings import FocusSettings
from pellucid.models.backbones import Backbone
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords, as_prefix, split_subwords


@dataclass(frozen=True)
class Tokenised:
    source: tuple[int, ...]
    target: tuple[int, ...]
    highlighted: tuple[bool, ...]
    """One flag for each source token."""
    content: tuple[bool, ...]
    """Whether each token comes from the source text, and not from the prompt or a special token."""

    def __len__(self) -> int:
        return len(self.source) + len(self.target)


def read_source(backbone: Backbone, example: FocusExample, settings: FocusSettings) -> Subwords:
    """The prompt, the source and the question. Only the source's tokens have offsets, and only it is ever cut."""
    prompt = as_prefix(settings.prompt if example.prompt is None else example.prompt)
    tokenizer, question = backbone.tokenizer, []
    if example.question:
        (asked,) = split_subwords(tokenizer, [f" {example.question}"], sys.maxsize)
        question = [token for token, (_, end) in zip(asked.ids, asked.offsets, strict=True) if end]
    if (room := settings.max_source_tokens - len(question)) < 4:
        raise InputError(f"The question fills the model's window of {settings.max_source_tokens} tokens.")
    source = _split(backbone, example.source, room, prompt=prompt)
    end = max((n + 1 for n, (_, last) in enumerate(source.offsets) if last), default=0)
    offsets = [*source.offsets[:end], *[(0, 0)] * len(question), *source.offsets[end:]]
    return replace(source, ids=[*source.ids[:end], *question, *source.ids[end:]], offsets=offsets, types=())


def read_target(backbone: Backbone, example: FocusExample, settings: FocusSettings) -> Subwords:
    """A translation model's tokenizer marks a target with its own language."""
    as_targets = bool(getattr(backbone.tokenizer, "tgt_lang", None))
    return _split(backbone, example.target, settings.max_target_tokens, as_targets=as_targets)


def _split(backbone: Backbone, text: str, window: int, **options: Any) -> Subwords:
    """Blenderbot learned to end each text with </s>, which its tokenizer no longer always adds."""
    (subwords,), config = split_subwords(backbone.tokenizer, [text], window, **options), backbone.model.config
    if config.model_type != "blenderbot" or subwords.ids[-1:] == [config.eos_token_id]:
        return subwords
    (cut,) = split_subwords(backbone.tokenizer, [text], window - 1, **options)
    return replace(cut, ids=[*cut.ids, config.eos_token_id], offsets=[*cut.offsets, (0, 0)], types=())


def token_flags(subwords: Subwords, spans: Sequence[Span]) -> tuple[bool, ...]:
    """Whether each token lies in any of the spans."""
    inside = {position for span in spans for position in subwords.positions(span)}
    return tuple(position in inside for position in range(len(subwords.ids)))


def tokenise(backbone: Backbone, examples: Sequence[FocusExample], settings: FocusSettings) -> list[Tokenised]:
    rows = []
    shared: dict[int, int] = {}  # One object for each id saves gigabytes on a full corpus
    for example in examples:
        source, target = read_source(backbone, example, settings), read_target(backbone, example, settings)
        ids = tuple(map(shared.setdefault, source.ids, source.ids))
        content = tuple(end > 0 for _, end in source.offsets)
        rows.append(Tokenised(ids, tuple(target.ids), token_flags(source, example.highlights), content))
    return rows
