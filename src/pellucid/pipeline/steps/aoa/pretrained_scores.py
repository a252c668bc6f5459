"""A pretrained masked language model's score of every candidate."""

from pathlib import Path

from pellucid.aoa.nbest import PRETRAINED
from pellucid.aoa.pretrained import PretrainedModel
from pellucid.aoa.settings import PretrainedSettings
from pellucid.corpora.cloze import read_questions
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import Outcome


def run(*, questions: Path, pretrained: PretrainedSettings, scores: Path) -> Outcome:
    model = PretrainedModel(pretrained)
    write_jsonl(scores, ({PRETRAINED: row} for row in model.log_probabilities(read_questions(questions))))
    return Outcome(models={"pretrained_feature": model.backbone.origin})
