"""Which words or chunks of two texts belong together. None of it is trained on alignments."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from pellucid.models.batching import pooling_weights
from pellucid.rcmd.encoding import EncodedText, TokenEncoder
from pellucid.rcmd.results import Match
from pellucid.rcmd.settings import AlignmentSettings
from pellucid.text.spans import Span

Scores = NDArray[np.float32]
"""A score for each span of one text (the rows) with each span of the other (the columns)."""


def match_spans(
    encoder: TokenEncoder,
    a: EncodedText,
    a_spans: Sequence[Span],
    b: EncodedText,
    b_spans: Sequence[Span],
    settings: AlignmentSettings,
) -> list[Match]:
    """Pair the spans of two texts by their cosines, and return the best match first."""
    centres = encoder.average_word(settings.depths) if settings.centre else None
    scores = span_cosines(a, a_spans, b, b_spans, settings.depths, centres)
    found = [Match(a_spans[i], b_spans[j], float(scores[i, j])) for i, j in assign(scores, settings)]
    return sorted(found, key=lambda match: -match.cosine)


def match_words(encoder: TokenEncoder, a: EncodedText, b: EncodedText, settings: AlignmentSettings) -> list[Match]:
    """Pair words one to one. Otherwise "n't" would take the partner of "can", and a second "not" the first's."""
    return match_spans(encoder, a, a.words, b, b.words, settings.model_copy(update={"sharing_threshold": None}))


def leftovers(encoded: EncodedText, spans: Sequence[Span], matched: Collection[Span]) -> list[Span]:
    """The spans that could have had a partner and have none."""
    taken = set(matched)
    return [span for span in spans if span not in taken and encoded.meaningful(span)]


def block_means(
    parts: Tensor, a: EncodedText, a_spans: Sequence[Span], b: EncodedText, b_spans: Sequence[Span]
) -> Scores:
    """The paper's score of two chunks: the mean of their block of contributions."""
    left, right = (
        _pooling([encoded.subwords.positions(span) for span in spans], encoded)
        for encoded, spans in [(a, a_spans), (b, b_spans)]
    )
    return (left @ parts @ right.T).numpy()


def span_cosines(
    a: EncodedText,
    a_spans: Sequence[Span],
    b: EncodedText,
    b_spans: Sequence[Span],
    depths: Sequence[float],
    centres: Mapping[float, Tensor] | None,
) -> Scores:
    """Cosines of the spans' mean vectors, averaged over the depths. A span with no meaningful token scores 0."""

    def unit_vectors(encoded: EncodedText, spans: Sequence[Span]) -> NDArray[np.float32]:
        """[depth, span, hidden]. On arrays this small, NumPy is several times as fast as torch."""
        members = np.zeros((len(spans), len(encoded.vectors)), np.float32)
        for row, span in zip(members, spans, strict=True):
            for token in encoded.meaningful(span):
                row[token] = 1
        states = [encoded.states[depth].numpy() - (centres[depth].numpy() if centres else 0) for depth in depths]
        sums = members @ np.array(states)
        units: NDArray[np.float32] = sums / np.maximum(np.sqrt(np.vecdot(sums, sums)), 1e-12)[..., None]
        return units

    scores: Scores = (unit_vectors(a, a_spans) @ unit_vectors(b, b_spans).mT).mean(0)
    return scores


def assign(scores: Scores, settings: AlignmentSettings) -> list[tuple[int, int]]:
    """Choose the one-to-one pairs whose margins over the threshold have the largest sum.

    A span that is left over then shares its nearest partner, if their score passes `sharing_threshold`.
    """
    if not scores.size:
        return []
    gains = np.maximum(scores - settings.threshold, 0)
    pairs = {(i, j) for i, j in zip(*linear_sum_assignment(gains, maximize=True), strict=True) if gains[i, j]}
    if settings.sharing_threshold is not None:
        left, right = {i for i, _ in pairs}, {j for _, j in pairs}
        nearest = [(i, j) for i, j in enumerate(scores.argmax(1)) if i not in left]
        nearest += [(i, j) for j, i in enumerate(scores.argmax(0)) if j not in right]
        pairs |= {pair for pair in nearest if gains[pair] and scores[pair] > settings.sharing_threshold}
    return sorted((int(i), int(j)) for i, j in pairs)


def _pooling(groups: list[list[int]], encoded: EncodedText) -> Tensor:
    """Return the weights [span, token] that average each span's tokens."""
    return pooling_weights([groups], len(encoded.vectors), encoded.vectors.device)[0, : len(groups)]
