"""Tune each re-ranker's weights on the dev questions, and choose the n-gram model that is best alone."""

from pathlib import Path

from pellucid.aoa.nbest import NGRAMS
from pellucid.aoa.reranking import eta, logistic_weights, tune_weights
from pellucid.aoa.settings import MiraSettings
from pellucid.corpora.cloze import read_questions
from pellucid.files import write_json
from pellucid.pipeline.outcome import Outcome, Score
from pellucid.pipeline.steps.aoa.systems import READER, RERANKERS, Tuned, correct_alone, read_lists


def run(
    *,
    dataset: str,
    word_type: str,
    dev: Path,
    scores: list[Path],
    n_best: int,
    mira: MiraSettings,
    seed: int,
    tuned: Path,
) -> Outcome:
    by_reader, weights = read_lists(read_questions(dev), scores), {}
    whole = by_reader[READER]
    for system, reranker in RERANKERS.items():
        if reranker.reader in by_reader and whole[0].features.keys() >= set(reranker.features):
            given = reranker.lists(by_reader, n_best), reranker.features
            weights[system] = logistic_weights(*given) if reranker.logistic else tune_weights(*given, mira, seed)
    write_json(tuned, Tuned(weights, max(NGRAMS, key=lambda name: sum(correct_alone(whole, name)))))

    rows = []
    for system, own in weights.items():
        values = {f"{name}_weight": weight for name, weight in own.items()}
        if own.keys() >= set(NGRAMS) and (ratio := eta(own)) is not None:
            values["eta"] = ratio
        name = f"{dataset}/{word_type}_weights_dev"
        rows += [Score(name, system, metric, value, None, None, len(whole)) for metric, value in values.items()]
    return Outcome(rows)
