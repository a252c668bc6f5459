"""Subjective and objective sentences. The corpus has no splits, so dev and test are held out."""

from pathlib import Path

from pellucid.corpora.examples import seeded_split
from pellucid.corpora.subj import read_subj
from pellucid.experiments.selfexplain.steps.data.splits import write_splits
from pellucid.pipeline.outcome import Outcome, Splits, only

HELD_OUT_SIZE = 1000


def run(*, files: list[Path], train_size: int | None, data_seed: int, texts: Splits) -> Outcome:
    rows = read_subj(only(files, "subj/quote.*"), only(files, "subj/plot.*"))
    rest, test = seeded_split(rows, HELD_OUT_SIZE, data_seed)
    return write_splits([*seeded_split(rest, HELD_OUT_SIZE, data_seed), test], train_size, data_seed, texts)
