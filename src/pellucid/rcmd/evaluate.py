"""Semantic textual similarity: scoring pairs, to be correlated with people's scores."""

from collections.abc import Sequence

from pellucid.corpora.examples import ScoredPair
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.model import contributions
from pellucid.rcmd.settings import Method


def similarities(
    scorer: RCMDScorer, pairs: Sequence[ScoredPair], methods: Sequence[Method]
) -> dict[Method, list[float]]:
    """Each method's score of each pair, from one encoder pass over the distinct sentences."""
    vectors = scorer.token_vectors([text for pair in pairs for text in (pair.a, pair.b)])
    return {
        method: [float(contributions(vectors[pair.a], vectors[pair.b], method).sum()) for pair in pairs]
        for method in methods
    }
