"""Read a similarity benchmark's dev and test pairs."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.sts import read_stsb
from pellucid.corpora.tables import read_table
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import only


def run(*, dataset: str, files: list[Path], dev: Path, test: Path) -> None:
    for split, path in [("dev", dev), ("test", test)]:
        if dataset == "sample_similarity":
            write_jsonl(path, read_table(only(files, f"{split}.tsv"), ScoredPair))
        else:
            write_jsonl(path, read_stsb(only(files, f"sts-{split}.csv")))
