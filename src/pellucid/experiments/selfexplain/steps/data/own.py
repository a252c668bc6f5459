"""A user's own table of texts and labels."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText
from pellucid.corpora.user_files.grid import plain_name
from pellucid.corpora.user_files.rows import same_labels
from pellucid.experiments.selfexplain.steps.data.splits import write_splits
from pellucid.pipeline.datasets import OwnData
from pellucid.pipeline.outcome import Outcome, Splits
from pellucid.pipeline.own_data import own_rows, own_splits


def run(*, files: list[Path], own_data: OwnData, train_size: int | None, data_seed: int, texts: Splits) -> Outcome:
    splits = own_splits(
        own_data,
        lambda path: own_rows(own_data, path, "text", "label"),
        data_seed,
        text=lambda row: row["text"],
        stratum=lambda row: plain_name(row["label"]),
    )
    labels = iter(same_labels([row["label"] for rows in splits for row in rows]))
    labelled = [[LabelledText(row["text"], next(labels)) for row in rows] for rows in splits]
    return write_splits(labelled, train_size, data_seed, texts)
