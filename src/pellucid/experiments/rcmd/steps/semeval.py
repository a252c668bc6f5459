"""Write each encoder's links under its first seed in SemEval's format, for the official scorer."""

from pathlib import Path

from pellucid.corpora.ists import AlignedPair, write_wa
from pellucid.files import read_json, read_jsonl
from pellucid.rcmd.chunks import ChunkPairs, linked


def run(
    *, alignment_datasets: list[str], chunks: list[Path], ways: list[str], links: list[Path], files: list[Path]
) -> None:
    """`files` goes through the encoders of `links`, within each the data sets, and within each the ways."""
    golds, outputs = [read_jsonl(path, AlignedPair) for path in chunks], iter(files)
    for found in (read_json(path, dict[str, dict[str, list[ChunkPairs]]]) for path in links):
        for dataset, gold in zip(alignment_datasets, golds, strict=True):
            for way in ways:
                write_wa(next(outputs), list(map(linked, gold, found[dataset][way])))
