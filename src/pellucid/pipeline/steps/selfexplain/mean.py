"""Average SelfExplain's difference from the plain encoder over the data sets."""

from pathlib import Path

import numpy as np

from pellucid.corpora.examples import LabelledText
from pellucid.files import read_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer, mean_over_sets, percentage
from pellucid.pipeline.steps.selfexplain.accuracy import correct


def run(*, tests: list[Path], ours: list[Path], plain: list[Path], resamples: int, data_seed: int) -> Outcome:
    """`ours` and `plain` hold each data set's predictions in turn, a file for each seed."""
    seeds = len(ours) // len(tests)
    rows: list[tuple[int, float, float]] = []
    # SST-2 and SST-5 share their sentences, and the TREC sets their questions. A text is resampled in both at once.
    ids: dict[str, int] = {}
    groups = []
    for number, test in enumerate(tests):
        gold, own = read_jsonl(test, LabelledText), slice(number * seeds, (number + 1) * seeds)
        rows += [(number, a, a - b) for a, b in zip(correct(ours[own], gold), correct(plain[own], gold), strict=True)]
        groups += [ids.setdefault(row.text, len(ids)) for row in gold]
    scorer, table = Scorer("mean", resamples, data_seed, groups), np.array(rows)
    return Outcome(
        [
            scorer.score("selfexplain", metric, table[:, [0, column]], mean_over_sets(percentage))
            for column, metric in [(1, "accuracy"), (2, "accuracy_minus_plain")]
        ]
    )
