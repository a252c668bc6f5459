"""Answer one split's questions with every system that rests on one seed's readers."""

from pathlib import Path

from pellucid.aoa.rerankers import Reranker
from pellucid.aoa.reranking import Weights
from pellucid.corpora.cloze import read_questions
from pellucid.experiments.aoa.steps.lists import Combination, best_by, joined, read_lists, read_scores
from pellucid.files import read_json, write_jsonl
from pellucid.pipeline.predictions import Predictions


def run(
    *,
    questions: Path,
    readers: list[Path],
    averaged: list[Path],
    features: list[Path],
    tuned: Path,
    combinations: dict[str, Combination],
    n_best: int,
    predictions: Path,
) -> None:
    asked, weights = read_questions(questions), read_json(tuned, dict[str, Weights])
    lists = read_lists(asked, readers, features)
    answers = {
        "reader_without_beta": best_by("reader", joined(asked, read_scores(averaged, len(asked)))),
        "reader": best_by("reader", lists[False]),
        "ensemble": best_by("reader", lists[True]),
    }
    for system, weighed in combinations.items():
        reranker = Reranker(weighed.features, n_best)
        answers[system] = [reranker.choose(candidates, weights[system]) for candidates in lists[weighed.ensemble]]
    shortlists = (candidates.best(n_best) for candidates in lists[False])
    answers["n_best_oracle"] = [best.answer if any(best.correct()) else best.candidates[0] for best in shortlists]
    write_jsonl(predictions, (Predictions.of(*system) for system in answers.items()))
