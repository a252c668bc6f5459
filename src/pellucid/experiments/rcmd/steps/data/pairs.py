"""Read a similarity benchmark's dev and test pairs."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.sts import read_semeval, read_sick, read_stsb
from pellucid.corpora.tables import read_table
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import matching, only


def run(*, dataset: str, files: list[Path], dev: Path, test: Path) -> None:
    for path, pairs in zip([dev, test], read_splits(dataset, files), strict=True):
        write_jsonl(path, pairs)


def read_splits(dataset: str, files: list[Path]) -> list[list[ScoredPair]]:
    match dataset:
        case "sample_similarity":
            return [read_table(only(files, f"{split}.tsv"), ScoredPair) for split in ("dev", "test")]
        case "stsb":
            return [read_stsb(only(files, f"sts-{split}.csv")) for split in ("dev", "test")]
        case "sick_r":
            return [read_sick(only(files, f"SICK_{split}.txt")) for split in ("trial", "test_annotated")]
    return [[], read_semeval(matching(files, "*.gs.*"))]
