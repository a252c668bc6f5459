"""Sentence pairs that people scored for similarity: SemEval's STS 2012 to 2016, the STS Benchmark and SICK."""

from collections.abc import Iterable
from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.tables import read_columns
from pellucid.errors import InputError
from pellucid.files import read_lines


def read_stsb(path: Path) -> list[ScoredPair]:
    """The files are named .csv but hold tabs, with the score in column 5 and the sentences after it."""
    return [ScoredPair(cells[5], cells[6], float(cells[4])) for _, cells in read_columns(path, 7)]


def read_sick(path: Path) -> list[ScoredPair]:
    """Its relatedness scores."""
    return [ScoredPair(cells[1], cells[2], float(cells[3])) for _, cells in read_columns(path, 4)[1:]]


def read_semeval(golds: Iterable[Path]) -> list[ScoredPair]:
    """A year's subsets, pooled. Each `.gs.` file scores the lines of its `.input.` file; a blank is no score."""
    pairs = []
    for gold in golds:
        source = gold.with_name(gold.name.replace(".gs.", ".input."))
        rows, scores = read_columns(source, 2), read_lines(gold)
        if len(rows) != len(scores):
            raise InputError(f"{source} has {len(rows)} pairs, but {gold} has {len(scores)} lines.")
        pairs += [
            ScoredPair(cells[0], cells[1], float(score))
            for (_, cells), score in zip(rows, scores, strict=True)
            if score.strip()
        ]
    return pairs
