"""Scoring and aligning STS-B's test pairs, against ONNX Runtime and two libraries, which only score."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from bert_score import BERTScorer
from scipy.stats import spearmanr
from sentence_transformers import SentenceTransformer

from benchmarks.inputs import sts_pairs, sts_scores
from benchmarks.onnx_encoder import FILES, onnx_cosines
from benchmarks.timing import FAST, OURS, Figure, agreement, beside_ours, race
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

    fast = RCMDScorer.load(SMALL_ENCODER, precision="fast")
    scorers = {OURS: scorer.compare_many, FAST: fast.compare_many} | {
        f"onnx_{kind}": onnx_cosines(kind) for kind in FILES
    }
    for score in scorers.values():
        score(pairs[:8])
    systems = {name: partial(score, pairs) for name, score in scorers.items()}
    timed = race(systems | peers("") | (peers("_onednn") if prefers_onednn() else {}))
    pooled = [comparison.score for comparison in scorer.compare_many(pairs, "mean_pooling")]
    for peer in ("cosine", "onnx_float32"):
        yield agreement(work, peer, np.abs(pooled - timed[peer].output).max(), 1e-4)
    greedy = [_bert_score(cosines(a.vectors, b.vectors).numpy()) for a, b in scorer.encoder.read_pairs(pairs)]
    yield agreement(work, "bert_score", np.abs(greedy - timed["bert_score"].output).max(), 1e-4)
    yield from beside_ours(work, timed)
    for name in scorers:
        scores = [getattr(result, "score", result) for result in timed[name].output]
        yield Figure(work, name, "spearman", 100 * spearmanr(scores, sts_scores()).statistic)
    best = [[[(link.a, link.b) for link in result.links[:1]] for result in timed[name].output] for name in (OURS, FAST)]
    yield Figure(work, FAST, "percent_same_best_link", 100 * np.mean(list(map(list.__eq__, *best))))


def _bert_score(similarity: np.ndarray) -> float:
    """From RCMD's cosines. It gives the special tokens no mass, and takes the harmonic mean of the two directions.

    Its padding has a cosine of zero, so no token's best match is less.
    """
    precision, recall = (similarity.max(axis, initial=0)[1:-1].mean() for axis in (1, 0))
    return 2 * precision * recall / (precision + recall)
