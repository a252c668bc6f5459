"""SimCSE's triplets from SNLI and MNLI, without any sentence of the benchmarks."""

from collections.abc import Mapping
from pathlib import Path

from pellucid.corpora.catalogue import check_rows
from pellucid.corpora.nli import read_simcse_triplets
from pellucid.experiments.rcmd.steps.data.triplets import write_triplets
from pellucid.pipeline.outcome import Outcome


def run(
    *,
    triplets: str,
    files: list[Path],
    pairs: list[Path],
    chunks: list[Path],
    train: Path,
    published_rows: Mapping[str, int] = {},
) -> Outcome:
    rows = read_simcse_triplets(files[0])
    check_rows({"train": len(rows)}, published_rows, files[0])
    return write_triplets([row for row in rows if row.a.strip() and row.b.strip()], pairs, chunks, train)
