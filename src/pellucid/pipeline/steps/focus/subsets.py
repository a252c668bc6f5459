"""The parts of the examples that the focus steps work on and report on."""

from collections.abc import Sequence

from pellucid.corpora.examples import seeded_subset
from pellucid.focus.examples import HeldOutExample
from pellucid.pipeline.scoring import Scorer


def rows_of_contexts(examples: Sequence[HeldOutExample], contexts: int | None, seed: int) -> list[int]:
    """All the rows of a seeded subset of the sources."""
    chosen = set(seeded_subset(sorted({example.context for example in examples}), contexts, seed))
    return [row for row, example in enumerate(examples) if example.context in chosen]


class Subsets:
    """Scorers that resample sources, since the rows of one are not independent."""

    def __init__(self, dataset: str, split: str, examples: Sequence[HeldOutExample], resamples: int, seed: int) -> None:
        self._examples, self._resamples, self._seed = examples, resamples, seed
        name = dataset if split == "test" else f"{dataset}_{split}"
        self.rows = {name: list(range(len(examples)))}
        """All; and, where some share a dialogue with the dev set that chose the settings, the rest."""
        unseen = [row for row, example in enumerate(examples) if not example.shares_dev_dialogue]
        if 0 < len(unseen) < len(examples):
            self.rows[f"{name}/unseen_dialogues"] = unseen

    def scorer(self, name: str, rows: Sequence[int]) -> Scorer:
        return Scorer(name, self._resamples, self._seed, [self._examples[row].context for row in rows])
