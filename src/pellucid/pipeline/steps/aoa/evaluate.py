"""Accuracy on the test lists: the reader's, each re-ranker's, and the most that re-ranking could reach."""

from pathlib import Path

from pellucid.aoa.nbest import NBest
from pellucid.aoa.reranking import rerank
from pellucid.files import read_json, read_jsonl, write_json
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer


def run(
    *,
    books: str,
    word_type: str,
    test_lists: Path,
    weights: Path,
    resamples: int,
    data_seed: int,
    predictions: Path,
) -> Outcome:
    lists = read_jsonl(test_lists, NBest)
    answers = {"reader": [n_best.candidates[0] for n_best in lists]}
    for system, tuned in read_json(weights, dict[str, dict[str, float]]).items():
        answers[system] = [next(iter(rerank(n_best, tuned))) for n_best in lists]
    write_json(predictions, answers)
    correct = {
        system: [answer == n_best.answer for answer, n_best in zip(given, lists, strict=True)]
        for system, given in answers.items()
    }
    scorer = Scorer(f"{books}/{word_type}", resamples, data_seed)
    scores = []
    for system, rows in correct.items():
        scores.append(scorer.score(system, "accuracy", rows))
        if system != "reader":
            scores.append(scorer.difference(system, "accuracy_minus_reader", rows, correct["reader"]))
    scores.append(scorer.score("n_best_oracle", "accuracy", [n_best.answer in n_best.candidates for n_best in lists]))
    return Outcome(scores)
