"""The global, local and word-class models' scores of every candidate."""

from pathlib import Path

from pellucid.aoa.features import LanguageModels
from pellucid.experiments.aoa.steps.shards import score_shard


def run(*, shard: int, shards: int, ngrams: Path, questions: Path, scores: Path) -> None:
    models = LanguageModels(ngrams)
    score_shard(lambda block: list(map(models.features, block)), questions, shard, shards, scores)
