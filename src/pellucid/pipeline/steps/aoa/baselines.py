"""Score the most frequent candidate, and the global n-gram model alone."""

from pathlib import Path

from pellucid.aoa.baselines import likeliest_candidate, most_frequent_candidate
from pellucid.aoa.features import LanguageModels
from pellucid.corpora.cloze import read_questions
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer


def run(*, books: str, word_type: str, test: Path, ngrams: Path, resamples: int, data_seed: int) -> Outcome:
    questions, model = read_questions(test), LanguageModels(ngrams).global_model
    systems = {
        "most_frequent_candidate": [most_frequent_candidate(question) == question.answer for question in questions],
        "global_ngram": [likeliest_candidate(question, model) == question.answer for question in questions],
    }
    scorer = Scorer(f"{books}/{word_type}", resamples, data_seed)
    return Outcome([scorer.score(system, "accuracy", correct) for system, correct in systems.items()])
