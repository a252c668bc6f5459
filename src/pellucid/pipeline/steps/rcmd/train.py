"""Train CLRCMD."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair, Triplet
from pellucid.files import read_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.settings import RCMDSettings
from pellucid.rcmd.train import train_scorer
from pellucid.training.backbones import load_encoder
from pellucid.training.settings import TrainingSettings


def run(
    *,
    train: Path,
    dev: Path,
    backbone: str,
    model: RCMDSettings,
    temperature: float,
    train_tokens: int,
    training: TrainingSettings,
    seed: int,
    scorer: Path,
) -> Outcome:
    trained = RCMDScorer(load_encoder(backbone), model)
    history = train_scorer(
        trained,
        read_jsonl(train, Triplet),
        read_jsonl(dev, ScoredPair),
        temperature=temperature,
        max_tokens=train_tokens,
        training=training,
        seed=seed,
    )
    trained.save(scorer)
    return Outcome(history=history, models={"backbone": trained.backbone.origin})
