"""Read a classification data set into its three splits."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText, seeded_subset
from pellucid.corpora.glue import read_glue_sst2
from pellucid.corpora.tables import read_table
from pellucid.corpora.treebanks import read_sst2
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import Outcome, Splits, only


def run(*, dataset: str, files: list[Path], train_size: int | None, data_seed: int, texts: Splits) -> Outcome:
    sizes: dict[str, int | str] = {}
    for split, path in texts._asdict().items():
        if dataset == "sample_reviews":
            rows = read_table(only(files, f"{split}.tsv"), LabelledText)
        elif dataset == "sst2_glue" and split != "test":  # GLUE withholds its test labels, and SST has them
            rows = read_glue_sst2(only(files, f"sst2_glue/{split}.tsv"))
        else:
            rows = read_sst2(only(files, f"sst/{split}.txt"))
        rows = seeded_subset(rows, train_size if split == "train" else None, data_seed)
        write_jsonl(path, rows)
        sizes[f"{split}_size"] = len(rows)
    return Outcome(notes=sizes)
