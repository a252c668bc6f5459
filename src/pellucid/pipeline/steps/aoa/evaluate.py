"""Every system's accuracy on one split, and its paired lead over what it should beat."""

from pathlib import Path

from pellucid.aoa.baselines import most_frequent_candidate
from pellucid.aoa.nbest import NGRAMS, PRETRAINED
from pellucid.aoa.reranking import rerank
from pellucid.corpora.cloze import read_questions
from pellucid.files import read_json, write_json
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer
from pellucid.pipeline.steps.aoa.systems import AVERAGED, ENSEMBLE, READER, RERANKERS, Tuned, correct_alone, read_lists

BLOCK = 10
"""Neighbouring questions share sentences and often an answer, so this many in a row are resampled together."""


def run(
    *,
    dataset: str,
    word_type: str,
    split: str,
    questions: Path,
    scores: list[Path],
    tuned: Path,
    n_best: int,
    resamples: int,
    data_seed: int,
    marks: Path,
) -> Outcome:
    asked, chosen = read_questions(questions), read_json(tuned, Tuned)
    by_reader = read_lists(asked, scores)
    whole = by_reader[READER]
    correct = {"most_frequent_candidate": [own.is_answer(most_frequent_candidate(own)) for own in asked]}
    correct |= {f"{name}_ngram": correct_alone(whole, name) for name in NGRAMS}
    if PRETRAINED in whole[0].features:
        correct["pretrained_alone"] = correct_alone(whole, PRETRAINED)
    correct |= {
        name: correct_alone(by_reader[name], READER) for name in (AVERAGED, READER, ENSEMBLE) if name in by_reader
    }
    for system, weights in chosen.weights.items():
        correct[system] = [own.correct()[rerank(own, weights)[0]] for own in RERANKERS[system].lists(by_reader, n_best)]
    correct["n_best_oracle"] = [any(own.best(n_best).correct()) for own in whole]
    write_json(marks, {system: "".join("01"[own] for own in rows) for system, rows in correct.items()})

    rivals = {system: {READER: READER} for system in [AVERAGED, ENSEMBLE, *chosen.weights]}
    rivals[READER] = {"most_frequent": "most_frequent_candidate"}
    rivals["reranked"]["best_ngram"] = f"{chosen.best_ngram}_ngram"
    rivals.get("reranked_with_pretrained", {})["pretrained_alone"] = "pretrained_alone"
    blocks = [number // BLOCK for number in range(len(asked))]
    scorer, rows = Scorer(f"{dataset}/{word_type}{'_dev' * (split == 'dev')}", resamples, data_seed, blocks), []
    for system, own in correct.items():
        rows.append(scorer.score(system, "accuracy", own))
        for name, rival in rivals.get(system, {}).items():
            rows.append(scorer.difference(system, f"accuracy_minus_{name}", own, correct[rival]))
    return Outcome(rows, notes={"best_ngram": chosen.best_ngram})
