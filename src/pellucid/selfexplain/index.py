"""The nearest vectors by cosine, through FAISS: exactly in a small store, and from a shortlist in a large one."""

from math import gcd

import faiss
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

APPROXIMATE_FROM = 100_000
"""Vectors. Every store of the cpu preset is smaller, and so exact."""

SPARE = 200
"""How many more than were asked for a shortlist holds."""

TRAINING_ROWS, CHUNK_ROWS = 4096, 65_536


class ExactIndex:
    def __init__(self, vectors: Tensor) -> None:
        self._index = faiss.IndexFlatIP(vectors.shape[1])
        self._index.add(_unit(vectors).numpy())

    def nearest(self, queries: Tensor, k: int) -> list[list[int]]:
        ids: np.ndarray = self._index.search(_unit(queries).numpy(), k)[1]
        return list(ids.tolist())


class ApproximateIndex:
    """Scans codes of two bits for each dimension, and puts the best in order by their true cosines.

    With one bit, a store of a million phrases loses one neighbour in seven.
    """

    def __init__(self, vectors: Tensor) -> None:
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
    return ExactIndex(vectors) if len(vectors) < APPROXIMATE_FROM else ApproximateIndex(vectors)


def _unit(vectors: Tensor) -> Tensor:
    return normalize(vectors.detach().float(), dim=1).cpu()
