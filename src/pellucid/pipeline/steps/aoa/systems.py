"""The systems of the table, and the N-best lists that they choose from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pellucid.aoa.nbest import FEATURES, PRETRAINED, Features, NBest
from pellucid.corpora.cloze import Question
from pellucid.files import read_jsonl

READER, AVERAGED, ENSEMBLE = "reader", "reader_without_beta", "ensemble"
NGRAM_SCORES = "ngrams"


@dataclass(frozen=True)
class Reranker:
    reader: str
    features: tuple[str, ...]
    logistic: bool = False

    def lists(self, by_reader: Mapping[str, Sequence[NBest]], n_best: int) -> list[NBest]:
        """The pretrained feature is no part of the paper, and sees every candidate."""
        return [own.best(None if PRETRAINED in self.features else n_best) for own in by_reader[self.reader]]


RERANKERS = {
    "reader_global": Reranker(READER, FEATURES[:2]),
    "reader_global_local": Reranker(READER, FEATURES[:3]),
    "reranked": Reranker(READER, FEATURES),
    "reranked_by_logistic_regression": Reranker(READER, FEATURES, logistic=True),
    "ensemble_reranked": Reranker(ENSEMBLE, FEATURES),
    "reranked_with_pretrained": Reranker(READER, (*FEATURES, PRETRAINED)),
    "ensemble_reranked_with_pretrained": Reranker(ENSEMBLE, (*FEATURES, PRETRAINED)),
}


@dataclass(frozen=True)
class Tuned:
    """All that the dev questions choose."""

    weights: dict[str, dict[str, float]]
    """By system and feature."""
    best_ngram: str


def members(seeds: int) -> list[str]:
    """The ensemble's readers."""
    return [READER, *(f"{READER}_{number}" for number in range(1, seeds))]


def read_lists(questions: Sequence[Question], scores: Sequence[Path]) -> dict[str, list[NBest]]:
    """Every candidate with all its features, under each reader. Shards of scores lie in their maker's folder."""
    readers: dict[str, list[Features]] = {}
    for path in scores:
        readers.setdefault(path.parent.name, []).extend(read_jsonl(path, Features))
    shared = [readers.pop(name) for name in (NGRAM_SCORES, PRETRAINED) if name in readers]
    if len(ensemble := [rows for name, rows in readers.items() if name != AVERAGED]) > 1:
        readers[ENSEMBLE] = [
            {READER: np.log(np.exp([row[READER] for row in rows]).mean(0)).tolist()}
            for rows in zip(*ensemble, strict=True)
        ]
    return {
        name: [
            NBest(question.candidates, {key: own for row in rows for key, own in row.items()}, question.answer)
            for question, *rows in zip(questions, read, *shared, strict=True)
        ]
        for name, read in readers.items()
    }


def correct_alone(lists: Sequence[NBest], feature: str) -> list[bool]:
    return [own.correct()[int(np.argmax(own.features[feature]))] for own in lists]
