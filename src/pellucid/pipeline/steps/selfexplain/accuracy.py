"""Score a system's labels, averaged over its seeds, beside those of the system that it has to beat."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pellucid.corpora.examples import LabelledText
from pellucid.files import read_json, read_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer


def run(
    *,
    dataset: str,
    system: str,
    metric: str,
    rival: str,
    test: Path,
    predictions: list[Path],
    rival_predictions: list[Path],
    resamples: int,
    data_seed: int,
) -> Outcome:
    gold, scorer = read_jsonl(test, LabelledText), Scorer(dataset, resamples, data_seed)
    ours = correct(predictions, gold)
    scores = [scorer.score(system, metric, ours)]
    if predictions != rival_predictions:
        scores.append(scorer.difference(system, f"{metric}_minus_{rival}", ours, correct(rival_predictions, gold)))
    return Outcome(scores, notes={"seeds": len(predictions)})


def correct(predictions: Sequence[Path], gold: Sequence[LabelledText]) -> NDArray[np.float64]:
    """For each text, the share of the seeds that labelled it rightly."""
    labels = np.array([read_json(path, list[str]) for path in predictions])  # [seed, text]
    shares: NDArray[np.float64] = (labels == np.array([row.label for row in gold])).mean(0)
    return shares
