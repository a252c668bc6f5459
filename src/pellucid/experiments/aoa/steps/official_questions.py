"""Take the questions of one word type from a published archive."""

from collections.abc import Mapping
from pathlib import Path

from pellucid.corpora.catalogue import check_rows
from pellucid.corpora.cloze import Question, write_questions
from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.official_cloze import read_cbt, read_cnn
from pellucid.errors import InputError
from pellucid.pipeline.outcome import Outcome, Splits


def run(
    *,
    dataset: str,
    word_type: str,
    files: list[Path],
    train_size: int | None,
    dev_size: int | None,
    test_size: int | None,
    data_seed: int,
    built: Splits,
    published_rows: Mapping[str, int] = {},
) -> Outcome:
    (archive,) = files
    found: dict[str, list[Question]] = {split: [] for split in Splits._fields}
    for split, question in read_cnn(archive, data_seed) if dataset == "cnn" else read_cbt(archive, word_type):
        found[split].append(question)
    check_rows({f"{word_type}_{split}": len(rows) for split, rows in found.items()}, published_rows, archive)
    sizes = {}
    for (split, questions), limit, path in zip(found.items(), (train_size, dev_size, test_size), built, strict=True):
        if not questions:
            raise InputError(f"{archive} has no {split} questions on {word_type}.")
        write_questions(path, chosen := seeded_subset(questions, limit, data_seed))
        sizes[f"{split}_size"] = len(chosen)
    return Outcome(notes=sizes)
