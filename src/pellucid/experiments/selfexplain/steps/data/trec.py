"""TREC's questions, with 6 labels or 50. It has no dev set, so one is held out."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText, seeded_split
from pellucid.corpora.trec import read_trec
from pellucid.experiments.selfexplain.steps.data.splits import write_splits
from pellucid.pipeline.outcome import Outcome, Splits, only

DEV_SIZE = 500


def run(*, dataset: str, files: list[Path], train_size: int | None, data_seed: int, texts: Splits) -> Outcome:
    rows, test = (
        read_trec(only(files, f"trec/{name}.label"), fine=dataset == "trec50") for name in ("train_5500", "TREC_10")
    )
    train, dev = seeded_split(_without(rows, test), DEV_SIZE, data_seed)
    return write_splits([_without(train, dev), dev, test], train_size, data_seed, texts)


def _without(rows: list[LabelledText], held_out: list[LabelledText]) -> list[LabelledText]:
    """TREC's training file repeats some of its own questions, and some of the test set's."""
    texts = {row.text.lower() for row in held_out}
    return [row for row in rows if row.text.lower() not in texts]
