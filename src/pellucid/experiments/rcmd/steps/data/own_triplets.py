"""Read a user's own triplets, without any sentence of the benchmarks."""

from pathlib import Path

from pellucid.corpora.examples import Triplet
from pellucid.experiments.rcmd.steps.data.triplets import write_triplets
from pellucid.pipeline.datasets import OwnData
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.own_data import own_rows


def run(
    *, triplets: str, files: list[Path], own_data: OwnData, pairs: list[Path], chunks: list[Path], train: Path
) -> Outcome:
    rows = [Triplet(**row.cells) for row in own_rows(own_data, Path(own_data.path), "a", "b", "negative")]
    return write_triplets(rows, pairs, chunks, train)
