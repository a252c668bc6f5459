"""What every reader does with its splits."""

from collections.abc import Sequence

from pellucid.corpora.examples import LabelledText, seeded_subset
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import Outcome, Splits


def write_splits(splits: Sequence[list[LabelledText]], train_size: int | None, seed: int, texts: Splits) -> Outcome:
    chosen = [seeded_subset(splits[0], train_size, seed), *splits[1:]]
    for path, rows in zip(texts, chosen, strict=True):
        write_jsonl(path, rows)
    return Outcome(notes={f"{name}_size": len(rows) for name, rows in zip(Splits._fields, chosen, strict=True)})
