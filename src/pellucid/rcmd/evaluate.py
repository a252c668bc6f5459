"""A scorer on the two benchmarks: semantic textual similarity, and the alignment of chunks."""

from collections.abc import Mapping, Sequence

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.ists import AlignedPair
from pellucid.rcmd.alignment import block_means, match_spans
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.chunks import ChunkPairs, chunk_spans, mutual_best
from pellucid.rcmd.model import contributions
from pellucid.rcmd.settings import AlignmentSettings, Method


def similarities(
    scorer: RCMDScorer, pairs: Sequence[ScoredPair], methods: Sequence[Method]
) -> dict[Method, list[float]]:
    """Each method's score of each pair, from one pass of the encoder."""
    scores: dict[Method, list[float]] = {method: [] for method in methods}
    for a, b in scorer.encoder.read_pairs([(pair.a, pair.b) for pair in pairs]):
        for method in methods:
            scores[method].append(float(contributions(a.vectors, b.vectors, method, scorer.transport).sum()))
    return scores


def align_chunks(
    scorer: RCMDScorer,
    pairs: Sequence[AlignedPair],
    methods: Sequence[Method],
    aligners: Mapping[str, AlignmentSettings],
) -> dict[str, list[ChunkPairs]]:
    """Each pair's linked chunks: by the paper's rule under each method, and by `align` under each of `aligners`."""
    found: dict[str, list[ChunkPairs]] = {name: [] for name in (*methods, *aligners)}
    depths = {depth for settings in aligners.values() for depth in settings.depths}
    encoded_pairs = scorer.encoder.read_pairs([(pair.a.text, pair.b.text) for pair in pairs], depths)
    for pair, (a, b) in zip(pairs, encoded_pairs, strict=True):
        left, right = chunk_spans(pair.a), chunk_spans(pair.b)
        for method in methods:
            parts = contributions(a.vectors, b.vectors, method, scorer.transport)
            found[method].append(mutual_best(block_means(parts, a, left, b, right)))
        for name, settings in aligners.items():
            matches = match_spans(scorer.encoder, a, left, b, right, settings)
            found[name].append(sorted((left.index(match.a), right.index(match.b)) for match in matches))
    return found
