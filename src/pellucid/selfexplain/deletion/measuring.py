"""Real deletion: the text is rewritten without the phrase, and classified again."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import torch
from torch import Tensor

from pellucid.selfexplain.deletion.explained import LIKELIEST, Explained
from pellucid.selfexplain.results import Phrase
from pellucid.text.spans import Span

Logits = Callable[[Sequence[str]], Tensor]
"""Any classifier: texts in, [text, label] out."""


def without(text: str, spans: Iterable[Span]) -> str:
    """Remove the spans, which must not overlap. No stray space is left, since RoBERTa would read it as a token."""
    for span in sorted(spans, key=lambda span: -span.start):
        before, after = text[: span.start], text[span.end :]
        if not before.strip():
            text = after.lstrip()
        elif not after[:1].strip() or after[0] in ".,;:!?)":
            text = before.rstrip() + after
        else:
            text = before + after
    return text


def only(text: str, spans: Iterable[Span]) -> str:
    """The spans alone, in their order. Those that touch in `text`, like "is" and "n't", stay joined."""
    kept, end = "", 0
    for span in sorted(spans, key=lambda span: span.start):
        kept += " " * bool(kept and span.start > end) + text[span.start : span.end]
        end = span.end
    return kept


def measure_deletions(
    classify: Logits,
    texts: Sequence[str],
    logits: Sequence[Tensor],
    phrases: Sequence[Sequence[Span]],
    explained: Explained = LIKELIEST,
) -> list[list[Phrase]]:
    """Delete each phrase on its own, and score it by the fall in the explained output from what `logits` gave."""
    variants = [without(text, [phrase]) for text, spans in zip(texts, phrases, strict=True) for phrase in spans]
    if not variants:
        return [[] for _ in texts]
    whole = torch.stack([row for row, spans in zip(logits, phrases, strict=True) for _ in spans])
    indices = explained.indices(whole)
    after = explained.outputs(classify(variants), indices)
    probabilities = [None] * len(after) if explained.problem_type == "regression" else after.sigmoid().tolist()
    changes = zip((explained.outputs(whole, indices) - after).tolist(), probabilities, after.tolist(), strict=True)
    return [
        [Phrase(p.text, p.start, p.end, *change) for p, change in zip(spans, islice(changes, len(spans)), strict=True)]
        for spans in phrases
    ]
