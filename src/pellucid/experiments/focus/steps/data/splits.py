"""What every reader does with its splits."""

from dataclasses import replace

from pellucid.corpora.examples import seeded_subset
from pellucid.files import write_jsonl
from pellucid.focus.examples import FocusExample, HeldOutExample
from pellucid.pipeline.outcome import Outcome, Splits

Contexts = list[list[HeldOutExample]]
"""Held-out examples, by their source."""

SplitExamples = tuple[list[list[FocusExample]], Contexts, Contexts]
"""Training examples in the groups that a subset keeps whole, and the dev and test examples."""


def write_splits(found: SplitExamples, sizes: tuple[int | None, ...], seed: int, examples: Splits) -> Outcome:
    """`sizes` counts the sources to keep of each split."""
    train = [example for group in seeded_subset(found[0], sizes[0], seed) for example in group]
    dev, test = (
        _numbered(seeded_subset(contexts, size, seed)) for contexts, size in zip(found[1:], sizes[1:], strict=True)
    )
    write_jsonl(examples.train, train)
    write_jsonl(examples.dev, dev)
    write_jsonl(examples.test, test)
    return Outcome(notes={"train_size": len(train), "dev_size": len(dev), "test_size": len(test)})


def _numbered(contexts: Contexts) -> list[HeldOutExample]:
    return [
        replace(row, context=number, sibling_highlights=None if other is row else other.highlights)
        for number, rows in enumerate(contexts)
        for row, other in zip(rows, rows[1:] + rows[:1], strict=True)
    ]
