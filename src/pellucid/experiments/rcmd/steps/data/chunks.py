"""Read an alignment benchmark. Nothing is trained on alignments, so its training file is the dev set."""

from pathlib import Path

from pellucid.corpora.ists import read_alignment_table, read_ists
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import only


def run(*, dataset: str, files: list[Path], dev: Path, test: Path) -> None:
    for split, folder, path in [("dev", "train", dev), ("test", "test", test)]:
        if dataset == "sample_alignments":
            write_jsonl(path, read_alignment_table(only(files, f"{split}.tsv")))
        else:
            write_jsonl(path, read_ists(only(files, f"{folder}/*.{dataset.removeprefix('ists_')}.wa")))
