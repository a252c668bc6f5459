"""Tune each re-ranker's weights on the dev questions."""

from pathlib import Path

from pellucid.aoa.nbest import NGRAMS
from pellucid.aoa.rerankers import Reranker
from pellucid.aoa.reranking import eta
from pellucid.aoa.settings import MiraSettings
from pellucid.corpora.cloze import read_questions
from pellucid.experiments.aoa.steps.lists import Combination, read_lists
from pellucid.files import write_json, write_jsonl
from pellucid.pipeline.predictions import Predictions


def run(
    *,
    dev: Path,
    readers: list[Path],
    features: list[Path],
    combinations: dict[str, Combination],
    n_best: int,
    mira: MiraSettings,
    seed: int,
    tuned: Path,
    predictions: Path,
) -> None:
    lists = read_lists(read_questions(dev), readers, features)
    weights = {
        system: Reranker(weighed.features, n_best, weighed.logistic).tune(lists[weighed.ensemble], mira, seed)
        for system, weighed in combinations.items()
    }
    write_json(tuned, weights)
    rows = []
    for system, by_feature in weights.items():
        totals = {f"{feature}_weight": weight for feature, weight in by_feature.items()}
        if by_feature.keys() >= set(NGRAMS) and (ratio := eta(by_feature)) is not None:
            totals["eta"] = ratio
        rows.append(Predictions(system, totals=totals))
    write_jsonl(predictions, rows)
