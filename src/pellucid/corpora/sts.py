"""The STS Benchmark."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.tables import read_columns


def read_stsb(path: Path) -> list[ScoredPair]:
    """The files are named .csv but hold tabs, with the score in column 5 and the sentences after it."""
    return [ScoredPair(cells[5], cells[6], float(cells[4])) for _, cells in read_columns(path, 7)]
