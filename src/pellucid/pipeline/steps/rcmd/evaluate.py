"""Score the trained encoder, by RCMD and by the exact distance."""

from pathlib import Path

import numpy as np

from pellucid.corpora.examples import ScoredPair
from pellucid.files import read_json, read_jsonl, write_json
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer, spearman
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.evaluate import similarities


def run(
    *,
    dataset: str,
    scorer: Path,
    test: Path,
    untrained: Path,
    resamples: int,
    data_seed: int,
    predictions: Path,
) -> Outcome:
    pairs = read_jsonl(test, ScoredPair)
    predicted = similarities(RCMDScorer.load(scorer), pairs, ["rcmd", "exact"])
    write_json(predictions, predicted)
    gold = [pair.score for pair in pairs]
    relaxed, exact, before = (
        np.column_stack([values, gold])
        for values in (
            predicted["rcmd"],
            predicted["exact"],
            read_json(untrained, dict[str, list[float]])["mean_pooling"],
        )
    )
    table = Scorer(dataset, resamples, data_seed)
    return Outcome(
        [
            table.score("clrcmd", "spearman", relaxed, spearman),
            table.difference("clrcmd", "spearman_minus_mean_pooling", relaxed, before, spearman),
            table.score("clrcmd_exact", "spearman", exact, spearman),
            table.difference("clrcmd_exact", "spearman_minus_mean_pooling", exact, before, spearman),
        ]
    )
