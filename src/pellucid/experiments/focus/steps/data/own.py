"""A user's own table of sources and targets."""

from collections import defaultdict
from pathlib import Path

from pellucid.errors import InputError
from pellucid.experiments.focus.settings import OwnPairs
from pellucid.experiments.focus.steps.data.splits import Contexts, SplitExamples, write_splits
from pellucid.focus.examples import FocusExample, HeldOutExample, read_marks
from pellucid.pipeline.datasets import OwnData
from pellucid.pipeline.outcome import Outcome, Splits
from pellucid.pipeline.own_data import own_rows, own_splits
from pellucid.text.sentences import split_sentences


def run(
    *,
    files: list[Path],
    own_data: OwnPairs,
    train_size: int | None,
    dev_contexts: int | None,
    test_contexts: int | None,
    data_seed: int,
    examples: Splits,
) -> Outcome:
    return write_splits(own_pairs(own_data, data_seed), (train_size, dev_contexts, test_contexts), data_seed, examples)


def own_pairs(data: OwnData, seed: int) -> SplitExamples:
    """The [[marks]] of held-out sources are what is scored. Training highlights always come from leave-one-out."""

    def read(path: Path) -> Contexts:
        by_source = defaultdict(list)
        for row in own_rows(data, path, "source", "target"):
            with row.named_in_errors():
                source, marks = read_marks(row["source"])
            sentences = split_sentences(source)
            marked = [sentence for sentence in sentences if any(map(sentence.overlaps, marks))]
            by_source[source].append(HeldOutExample(source, row["target"], sentences, marked))
        return list(by_source.values())

    if not (data.dev and data.test) and not any(map(_marked, read(Path(data.path)))):
        raise InputError(
            f"The sources of {data.path} have no [[marks]] on the sentences behind their targets, so there is nothing "
            "to score. Mark some, or use `pellucid train steer`, which needs none."
        )
    train, *held_out = own_splits(data, read, seed, text=lambda rows: rows[0].source, scorable=_marked)
    dev, test = ([[row for row in rows if row.highlights] for rows in split] for split in held_out)
    return [[FocusExample(row.source, row.target, row.sentences) for row in rows] for rows in train], dev, test


def _marked(rows: list[HeldOutExample]) -> bool:
    return any(row.highlights for row in rows)
