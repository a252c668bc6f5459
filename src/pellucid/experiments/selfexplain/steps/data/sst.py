"""The Stanford Sentiment Treebank: with two labels, with five, or with GLUE's training phrases."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText
from pellucid.corpora.glue import read_glue_sst2
from pellucid.corpora.sst import read_sst2, read_sst5
from pellucid.experiments.selfexplain.steps.data.splits import write_splits
from pellucid.pipeline.outcome import Outcome, Splits, only


def run(*, dataset: str, files: list[Path], train_size: int | None, data_seed: int, texts: Splits) -> Outcome:
    if dataset == "sst2_glue":  # GLUE withholds its test labels, and SST has them
        splits = [read_glue_sst2(only(files, f"sst2_glue/{split}.tsv")) for split in ("train", "dev")]
        test = read_sst2(only(files, "sst/test.txt"))
        splits.append([LabelledText(row.text.lower(), row.label) for row in test])  # GLUE's rows are in lower case
    else:
        read = read_sst2 if dataset == "sst2" else read_sst5
        splits = [read(only(files, f"sst/{split}.txt")) for split in Splits._fields]
    return write_splits(splits, train_size, data_seed, texts)
