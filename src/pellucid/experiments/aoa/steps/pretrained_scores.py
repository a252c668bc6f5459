"""A pretrained masked language model's score of every candidate."""

from collections.abc import Sequence
from pathlib import Path

from pellucid.aoa.nbest import PRETRAINED, Features
from pellucid.aoa.pretrained import PretrainedModel
from pellucid.aoa.settings import PretrainedSettings
from pellucid.corpora.cloze import Question
from pellucid.experiments.aoa.steps.shards import score_shard
from pellucid.pipeline.outcome import Outcome


def run(*, shard: int, shards: int, questions: Path, pretrained: PretrainedSettings, scores: Path) -> Outcome:
    model = PretrainedModel(pretrained)

    def score(block: Sequence[Question]) -> list[Features]:
        return [{PRETRAINED: row} for row in model.log_probabilities(block)]

    score_shard(score, questions, shard, shards, scores)
    return Outcome(models={"pretrained_feature": model.backbone.origin})
