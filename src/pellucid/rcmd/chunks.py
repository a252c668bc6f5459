"""Interpretable STS without a model: the paper's rule for linking chunks, and SemEval's alignment F1."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from pellucid.corpora.ists import AlignedPair, Chunked, ChunkLink
from pellucid.text.spans import Span

ChunkPairs = list[tuple[int, int]]
"""Linked chunks, by their places from 0."""

UNSCORED = set(".,:'`?;\"-")
"""SemEval's scorer drops these words."""

AUTHORS_LOWEST_SCORE = 3
"""Lee et al. drop the gold links that people scored lower."""


def chunk_spans(sentence: Chunked) -> list[Span]:
    starts = list(accumulate((len(word) + 1 for word in sentence.words), initial=0))
    return [Span.of(sentence.text, starts[chunk[0]], starts[chunk[-1] + 1] - 1) for chunk in sentence.chunks]


def mutual_best(scores: NDArray[np.floating]) -> ChunkPairs:
    """The pairs above zero that are each other's best. In a tie, all are linked."""
    best = (scores == scores.max(0)) & (scores == scores.max(1, keepdims=True)) & (scores > 0)
    return [(i, j) for i, j in np.argwhere(best).tolist()]


def linked(pair: AlignedPair, chunks: ChunkPairs) -> AlignedPair:
    """`pair` with these links in place of its own. They are not graded, so each gets the top score."""
    return replace(pair, links=[ChunkLink(pair.a.chunks[i], pair.b.chunks[j], 5) for i, j in chunks])


def overlaps(gold: AlignedPair, found: ChunkPairs, lowest_score: float = 0) -> list[float]:
    """Return one pair's terms of precision and recall.

    They are the system's correct weight and total weight, followed by the same two for the gold links.
    """
    theirs = _word_links(gold, (link for link in gold.links if link.score >= lowest_score))
    ours = _word_links(gold, linked(gold, found).links)
    shared = sorted(ours.keys() & theirs.keys())
    return [
        total for weights in (ours, theirs) for total in (sum(weights[pair] for pair in shared), sum(weights.values()))
    ]


def alignment_f1(rows: NDArray[np.float64]) -> float:
    """Compute F1 from each pair's `overlaps`, which are summed over the corpus before they are divided."""
    found, proposed, recalled, wanted = rows.sum(0)
    if not found:
        return 0.0
    precision, recall = found / proposed, recalled / wanted
    return float(200 * precision * recall / (precision + recall))


def _word_links(pair: AlignedPair, links: Iterable[ChunkLink]) -> dict[tuple[int, int], float]:
    """Each linked pair of words weighs 1 / the larger of its two fan-outs (Melamed 1998)."""
    words = {(i, j) for link in links for i in link.a for j in link.b}
    kept = sorted((i, j) for i, j in words if UNSCORED.isdisjoint([pair.a.words[i], pair.b.words[j]]))
    left, right = Counter(i for i, _ in kept), Counter(j for _, j in kept)
    return {(i, j): 1 / max(left[i], right[j]) for i, j in kept}
