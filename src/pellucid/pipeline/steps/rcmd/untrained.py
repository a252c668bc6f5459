"""Score the encoder as it comes: by mean pooling, by RCMD, and by the exact distance."""

from pathlib import Path

import numpy as np

from pellucid.corpora.examples import ScoredPair
from pellucid.files import read_jsonl, write_json
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer, spearman
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.evaluate import similarities
from pellucid.rcmd.settings import RCMDSettings
from pellucid.training.backbones import load_encoder


def run(
    *,
    dataset: str,
    test: Path,
    backbone: str,
    max_tokens: int,
    resamples: int,
    data_seed: int,
    predictions: Path,
) -> Outcome:
    pairs = read_jsonl(test, ScoredPair)
    model = RCMDScorer(load_encoder(backbone), RCMDSettings(max_tokens=max_tokens))
    predicted = similarities(model, pairs, ["mean_pooling", "rcmd", "exact"])
    write_json(predictions, predicted)
    scorer, gold = Scorer(dataset, resamples, data_seed), [pair.score for pair in pairs]
    scores = [
        scorer.score(method, "spearman", np.column_stack([values, gold]), spearman)
        for method, values in predicted.items()
    ]
    return Outcome(scores, models={"backbone": model.backbone.origin})
