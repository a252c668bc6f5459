"""Scoring and aligning STS-B's test pairs, against bert-score and sentence-transformers, which only score."""

from collections.abc import Iterator

import numpy as np
from bert_score import BERTScorer
from sentence_transformers import SentenceTransformer

from benchmarks.inputs import sts_pairs
from benchmarks.timing import OURS, Figure, agreement, beside_ours, race
from pellucid import RCMDScorer
from pellucid.models.backbones import SMALL_ENCODER
from pellucid.models.linear import prefers_onednn, use_onednn
from pellucid.rcmd.model import cosines


def run() -> Iterator[Figure]:
    pairs, scorer, work = sts_pairs(), RCMDScorer.load(SMALL_ENCODER), "STS-B test"
    first, second = map(list, zip(*pairs, strict=True))

    def peers(suffix: str) -> dict:
        """Build the peers. With a suffix they use Pellucid's faster matrix product, to show its part in the lead."""
        greedy, pooled = BERTScorer(model_type=SMALL_ENCODER, num_layers=6), SentenceTransformer(SMALL_ENCODER)
        for model in (greedy._model, pooled) if suffix else ():
            use_onednn(model)

        def cosine() -> np.ndarray:
            """Each distinct sentence is encoded once, as by the other two."""
            texts, places = np.unique([*first, *second], return_inverse=True)
            return pooled.similarity_pairwise(*np.split(pooled.encode(texts.tolist())[places], 2)).numpy()

        return {f"bert_score{suffix}": lambda: greedy.score(first, second)[2].numpy(), f"cosine{suffix}": cosine}

    scorer.compare_many(pairs[:8])
    systems = {OURS: lambda: scorer.compare_many(pairs), **peers(""), **(peers("_onednn") if prefers_onednn() else {})}
    timed = race(systems)
    pooled = [comparison.score for comparison in scorer.compare_many(pairs, "mean_pooling")]
    yield agreement(work, "cosine", np.abs(pooled - timed["cosine"].output).max(), 1e-4)
    greedy = [_bert_score(cosines(a.vectors, b.vectors).numpy()) for a, b in scorer.encoder.read_pairs(pairs)]
    yield agreement(work, "bert_score", np.abs(greedy - timed["bert_score"].output).max(), 1e-4)
    yield from beside_ours(work, timed)


def _bert_score(similarity: np.ndarray) -> float:
    """From RCMD's cosines. It gives the special tokens no mass, and takes the harmonic mean of the two directions.

    Its padding has a cosine of zero, so no token's best match is less.
    """
    precision, recall = (similarity.max(axis, initial=0)[1:-1].mean() for axis in (1, 0))
    return 2 * precision * recall / (precision + recall)
