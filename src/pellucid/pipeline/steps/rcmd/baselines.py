"""Score word overlap, which uses no model."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.files import read_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer, spearman
from pellucid.rcmd.baselines import word_overlap


def run(*, dataset: str, test: Path, resamples: int, data_seed: int) -> Outcome:
    rows = [(word_overlap(pair.a, pair.b), pair.score) for pair in read_jsonl(test, ScoredPair)]
    return Outcome([Scorer(dataset, resamples, data_seed).score("word_overlap", "spearman", rows, spearman)])
