"""The bundled reviews."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText
from pellucid.corpora.tables import read_table
from pellucid.experiments.selfexplain.steps.data.splits import write_splits
from pellucid.pipeline.outcome import Outcome, Splits, only


def run(*, files: list[Path], train_size: int | None, data_seed: int, texts: Splits) -> Outcome:
    splits = [read_table(only(files, f"{split}.tsv"), LabelledText) for split in Splits._fields]
    return write_splits(splits, train_size, data_seed, texts)
