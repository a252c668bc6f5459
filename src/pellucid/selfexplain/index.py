"""The nearest vectors by cosine: exactly in a small store, and from a shortlist by FAISS in a large one."""

import sys
from math import gcd

import torch
from torch import Tensor
from torch.nn.functional import normalize

APPROXIMATE_FROM = 100_000
"""Vectors. Every store of the cpu preset is smaller, and so exact."""

SPARE = 200
"""How many more than were asked for a shortlist holds."""

TRAINING_ROWS, CHUNK_ROWS = 4096, 65_536
QUERIES_AT_ONCE = 64


class ExactIndex:
    def __init__(self, vectors: Tensor) -> None:
        self._vectors = _unit(vectors).numpy()

    def nearest(self, queries: Tensor, k: int) -> list[list[int]]:
        # NumPy multiplies twice as fast as torch on AMD's processors.
        cosines = (block.numpy() @ self._vectors.T for block in _unit(queries).split(QUERIES_AT_ONCE))
        return [row for block in cosines for row in torch.from_numpy(block).topk(k).indices.tolist()]


class ApproximateIndex:
    """Scans codes of two bits for each dimension, and puts the best in order by their true cosines.

    With one bit, a store of a million phrases loses one neighbour in seven.
    """

    def __init__(self, vectors: Tensor) -> None:
        import faiss

        self._vectors, size = vectors, vectors.shape[1]
        # Distance ranks unit vectors as cosine does, and is blind to the large part that they all share.
        self._index = faiss.IndexPQFastScan(size, size // gcd(size, 2), 4, faiss.METRIC_L2)
        self._index.train(_unit(vectors[:: max(len(vectors) // TRAINING_ROWS, 1)]).numpy())
        for chunk in vectors.split(CHUNK_ROWS):
            self._index.add(_unit(chunk).numpy())

    def nearest(self, queries: Tensor, k: int) -> list[list[int]]:
        queries, rows = _unit(queries), []
        shortlists = self._index.search(queries.numpy(), min(k + SPARE, len(self._vectors)))[1]
        for query, ids in zip(queries, torch.from_numpy(shortlists), strict=True):
            ids = ids[ids >= 0].sort().values
            order = (_unit(self._vectors[ids]) @ query).argsort(descending=True, stable=True)
            rows.append(ids[order[:k]].tolist())
        return rows


def index_for(vectors: Tensor) -> ExactIndex | ApproximateIndex:
    """On macOS it is always exact, since FAISS and torch each bring an OpenMP library, and the two crash together."""
    exact = len(vectors) < APPROXIMATE_FROM or sys.platform == "darwin"
    return ExactIndex(vectors) if exact else ApproximateIndex(vectors)


def _unit(vectors: Tensor) -> Tensor:
    return normalize(vectors.detach().float(), dim=1).cpu()
