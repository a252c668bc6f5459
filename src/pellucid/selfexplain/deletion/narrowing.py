"""Finding the phrases worth deleting in a long text, where a pass of the model for each would take minutes.

First its sentences are deleted. The phrases of those that matter are then tried in their sentence alone, which is
cheap. The most promising are really deleted from the whole text, and only those scores are ever shown.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil, sqrt
from typing import TypeVar

from torch import Tensor

from pellucid.selfexplain.deletion.explained import Explained
from pellucid.selfexplain.deletion.measuring import Logits, measure_deletions
from pellucid.selfexplain.phrases import strongest
from pellucid.selfexplain.results import Phrase
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import ScoredSpan, Span, best_first

T = TypeVar("T")

PASSES, LEAST_TOKENS = 57, 15_000
"""A text may cost this many plain passes, or this many tokens if that is more."""
ALONE_SHARE = 0.21
"""Of that cost, for trying phrases in their sentence alone."""
STRETCH_SHARE = 0.5
"""Of the real deletions, the most that go to sentences. Where there are more sentences, neighbours go together."""
SENTENCE_PHRASES = 64
"""A sentence with more is taken in parts."""
REFINED = 5
"""The strongest phrases, for which longer and shorter ones are tried too."""
_STOP = re.compile(r" ?[.!?]")


@dataclass(frozen=True)
class Budget:
    passes: float
    """In plain passes of the model over the whole text."""
    deletion: float
    """What a real deletion costs. It changes only one window."""

    @classmethod
    def of(cls, window_tokens: Sequence[int]) -> "Budget":
        tokens = sum(window_tokens)
        return cls(max(PASSES, LEAST_TOKENS / tokens), max(window_tokens) / tokens)

    def covers(self, phrases: int) -> bool:
        return phrases * self.deletion <= self.passes


def narrow(
    text: str,
    phrases: Sequence[Sequence[Span]],
    budget: Budget,
    *,
    measure: Callable[[list[Span]], list[Phrase]],
    classify: Logits,
    explained: Explained,
    logits: Tensor,
) -> list[Phrase]:
    """Some of `phrases`, which has a list for each window, with their measured scores.

    `measure` deletes spans from the whole text, whose `logits` are given. `classify` reads a sentence alone.
    """
    deletions = int(budget.passes * (1 - ALONE_SHARE) / budget.deletion)
    # Trying a sentence alone costs the square of its length. No one part may take more than half of that allowance.
    part_phrases = min(SENTENCE_PHRASES, sqrt(sum(map(len, phrases)) * budget.passes * ALONE_SHARE / 2))
    stretches = list(_stretches(text, phrases, STRETCH_SHARE * deletions, part_phrases))
    falls = measure([_covering(text, [span for sentence in stretch for span in sentence]) for stretch in stretches])
    ranked = sorted(zip(falls, stretches, strict=True), key=lambda pair: -abs(pair[0].score))

    explained = replace(explained, index=int(explained.indices(logits[None])))  # A sentence may have another label
    characters = budget.passes * ALONE_SHARE * len(text)
    promising: list[ScoredSpan] = []
    for fall, stretch in ranked:
        affordable: list[Sequence[Span]] = []
        for sentence in stretch:
            cost = (len(sentence) + 1) * len(_covering(text, sentence).text)
            if cost <= characters or not (promising or affordable):
                affordable.append(sentence)
                characters -= cost
        # A stretch's strongest phrase is expected to matter as much as the stretch does.
        tried = _try_alone(text, affordable, classify, explained)
        scale = abs(fall.score) / (max((span.score for span in tried), default=0) or 1)
        promising += [span.scored(span.score * scale) for span in tried]

    left = deletions - len(stretches)
    first = strongest(promising)[: left * 2 // 3]
    measured = measure(list(first))
    best = strongest(measured)[:REFINED]
    variants = [span for span in best_first(promising) if span not in first and any(map(span.overlaps, best))]
    return measured + measure(list(variants[: left - len(first)]))


def _stretches(
    text: str, phrases: Sequence[Sequence[Span]], most: float, part_phrases: float
) -> Iterator[Sequence[Sequence[Span]]]:
    """Runs of sentences within a window, each sentence as its phrases. A window gets its share of the `most`."""
    starts, total = [sentence.start for sentence in split_sentences(text)], sum(map(len, phrases))
    for window in filter(None, phrases):
        ordered = sorted(window, key=lambda span: span.start)
        whole = [list(spans) for _, spans in groupby(ordered, lambda span: bisect_right(starts, span.start))]
        sentences = [part for spans in whole for part in _divided(spans, ceil(len(spans) / part_phrases))]
        yield from _divided(sentences, min(len(sentences), ceil(most * len(window) / total)))


def _try_alone(text: str, sentences: list[Sequence[Span]], classify: Logits, explained: Explained) -> list[ScoredSpan]:
    """Each phrase, scored by the size of its effect on its sentence alone."""
    if not sentences:
        return []
    covers = [_covering(text, sentence) for sentence in sentences]
    texts = [cover.text for cover in covers]
    within = [[span.moved(-cover.start) for span in spans] for cover, spans in zip(covers, sentences, strict=True)]
    measured = measure_deletions(classify, texts, list(classify(texts)), within, explained)
    return [
        phrase.moved(cover.start).scored(abs(phrase.score))
        for cover, found in zip(covers, measured, strict=True)
        for phrase in found
    ]


def _covering(text: str, spans: Sequence[Span]) -> Span:
    """From the first of the spans, which are in order, to the stop after the last."""
    end = max(span.end for span in spans)
    stop = _STOP.match(text, end)
    return Span.of(text, spans[0].start, stop.end() if stop else end)


def _divided(items: Sequence[T], parts: int) -> list[Sequence[T]]:
    return [items[part * len(items) // parts : (part + 1) * len(items) // parts] for part in range(parts)]
