"""Answer one split's questions with the systems that need no reader."""

from pathlib import Path

from pellucid.aoa.baselines import most_frequent_candidate
from pellucid.aoa.nbest import NGRAMS, PRETRAINED
from pellucid.corpora.cloze import Question, read_questions
from pellucid.experiments.aoa.steps.lists import best_by, joined, read_scores
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.predictions import Predictions


def run(*, questions: Path, features: list[Path], dev: Path, dev_features: list[Path], predictions: Path) -> Outcome:
    asked, dev_set = read_questions(questions), read_questions(dev)
    lists, dev_lists = (
        joined(rows, read_scores(paths, len(rows))) for rows, paths in [(asked, features), (dev_set, dev_features)]
    )
    best = max(NGRAMS, key=lambda name: sum(map(Question.is_answer, dev_set, best_by(name, dev_lists))))
    answers = {"most_frequent_candidate": list(map(most_frequent_candidate, asked)), "best_ngram": best_by(best, lists)}
    answers |= {f"{name}_ngram": best_by(name, lists) for name in NGRAMS}
    if PRETRAINED in lists[0].features:
        answers["pretrained_alone"] = best_by(PRETRAINED, lists)
    write_jsonl(predictions, (Predictions.of(*system) for system in answers.items()))
    return Outcome(notes={"best_ngram": best})
