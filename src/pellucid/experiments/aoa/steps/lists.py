"""Joining the models' scores of the candidates into the lists that a system chooses from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pellucid.aoa.nbest import Features, NBest
from pellucid.corpora.cloze import Question
from pellucid.files import read_jsonl


@dataclass(frozen=True)
class Combination:
    """What a re-ranked system weighs."""

    features: tuple[str, ...]
    ensemble: bool = False
    """Whether the reader's feature is the ensemble's."""
    logistic: bool = False


def read_scores(shards: Sequence[Path], questions: int) -> list[list[Features]]:
    """For each model, its scores of every question. `shards` holds each model's files in turn."""
    rows = [row for path in shards for row in read_jsonl(path, Features)]
    return [rows[start : start + questions] for start in range(0, len(rows), questions)]


def joined(questions: Sequence[Question], models: Sequence[Sequence[Features]]) -> list[NBest]:
    return [
        NBest(question.candidates, {name: scores for row in rows for name, scores in row.items()}, question.answer)
        for question, *rows in zip(questions, *models, strict=True)
    ]


def read_lists(questions: Sequence[Question], readers: list[Path], features: list[Path]) -> dict[bool, list[NBest]]:
    """Every candidate with all its features. Under False the reader is the first alone, and under True the ensemble."""
    members, others = read_scores(readers, len(questions)), read_scores(features, len(questions))
    ensemble = [
        {"reader": np.log(np.exp([row["reader"] for row in rows]).mean(0)).tolist()}
        for rows in zip(*members, strict=True)
    ]
    return {False: joined(questions, [members[0], *others]), True: joined(questions, [ensemble, *others])}


def best_by(feature: str, lists: Sequence[NBest]) -> list[str]:
    return [candidates.candidates[int(np.argmax(candidates.features[feature]))] for candidates in lists]
