"""Correlate an encoder's similarities with people's, on each benchmark and on average."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.nli import sentence_key
from pellucid.files import read_json, read_jsonl
from pellucid.pipeline.outcome import Outcome, Score
from pellucid.pipeline.scoring import Scorer, mean_over_sets, spearman
from pellucid.pipeline.steps.rcmd.systems import rivals_of

Similarities = list[dict[str, list[float]]]
"""For each data set, each system's score of every pair."""


def run(
    *,
    encoder: str,
    datasets: list[str],
    pairs: list[Path],
    similarities: Path,
    rivals: list[Path],
    resamples: int,
    data_seed: int,
) -> Outcome:
    golds = [read_jsonl(path, ScoredPair) for path in pairs]
    ours, *others = (read_json(path, Similarities) for path in (similarities, *rivals))

    def rows(system: str, sets: range) -> NDArray[np.float64]:
        predicted = next(own for own in (ours, *others) if system in own[0])
        return np.array([(n, x, y.score) for n in sets for x, y in zip(predicted[n][system], golds[n], strict=True)])

    def table(scorer: Scorer, sets: range) -> list[Score]:
        scores, statistic = [], mean_over_sets(spearman)
        for system in ours[sets[-1]]:
            own = rows(system, sets)
            scores.append(scorer.score(system, "spearman", own, statistic))
            for name, rival in rivals_of(encoder, system, "mean_pooling").items():
                scores.append(scorer.difference(system, f"spearman_minus_{name}", own, rows(rival, sets), statistic))
        return scores

    scores = [
        score
        for n, dataset in enumerate(datasets)
        for score in table(Scorer(dataset, resamples, data_seed), range(n, n + 1))
    ]
    if len(datasets) > 1:
        # STS-B was drawn from the years' sets. A pair is resampled in all of its sets at once.
        ids: dict[tuple[str, str], int] = {}
        groups = [ids.setdefault((sentence_key(p.a), sentence_key(p.b)), len(ids)) for gold in golds for p in gold]
        scores += table(Scorer("mean", resamples, data_seed, groups), range(len(datasets)))
    return Outcome(scores)
