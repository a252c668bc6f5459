"""The parts of the test set that the focus steps report on."""

from collections.abc import Iterator, Sequence

from pellucid.focus.examples import HeldOutExample
from pellucid.pipeline.scoring import Scorer


def scored_subsets(
    dataset: str, examples: Sequence[HeldOutExample], resamples: int, seed: int
) -> Iterator[tuple[Scorer, list[int]]]:
    """All rows; and, where some share a dialogue with the dev set that chose the checkpoints, the rest."""
    subsets = {dataset: list(range(len(examples)))}
    unseen = [row for row, example in enumerate(examples) if not example.shares_dev_dialogue]
    if 0 < len(unseen) < len(examples):
        subsets[f"{dataset}/unseen_dialogues"] = unseen
    for name, rows in subsets.items():
        yield Scorer(name, resamples, seed, [examples[row].context for row in rows]), rows
