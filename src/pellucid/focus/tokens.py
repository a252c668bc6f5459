"""Examples as a model reads them."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
    (source,) = split_subwords(tokenizer, [example.source], room, prompt=prompt)
    end = max((n + 1 for n, (_, last) in enumerate(source.offsets) if last), default=0)
    offsets = [*source.offsets[:end], *[(0, 0)] * len(question), *source.offsets[end:]]
    return replace(source, ids=[*source.ids[:end], *question, *source.ids[end:]], offsets=offsets, types=())


def read_target(backbone: Backbone, example: FocusExample, settings: FocusSettings) -> Subwords:
    """A translation model's tokenizer marks a target with its own language."""
    tokenizer, window = backbone.tokenizer, settings.max_target_tokens
    return split_subwords(tokenizer, [example.target], window, as_targets=bool(getattr(tokenizer, "tgt_lang", None)))[0]


def token_flags(subwords: Subwords, spans: Sequence[Span]) -> tuple[bool, ...]:
    """Whether each token lies in any of the spans."""
    inside = {position for span in spans for position in subwords.positions(span)}
    return tuple(position in inside for position in range(len(subwords.ids)))


def tokenise(backbone: Backbone, examples: Sequence[FocusExample], settings: FocusSettings) -> list[Tokenised]:
    rows = []
    for example in examples:
        source, target = read_source(backbone, example, settings), read_target(backbone, example, settings)
        content = tuple(end > 0 for _, end in source.offsets)
        rows.append(Tokenised(tuple(source.ids), tuple(target.ids), token_flags(source, example.highlights), content))
    return rows
