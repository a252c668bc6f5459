"""Train CLRCMD or SimCSE-avg."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair, Triplet, seeded_subset
from pellucid.files import read_jsonl
from pellucid.models.backbones import load_encoder
from pellucid.pipeline.outcome import Outcome
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.settings import Method, RCMDSettings
from pellucid.rcmd.train import train_scorer
from pellucid.training.settings import TrainingSettings


def run(
    *,
    trained_under: Method,
    train: Path,
    dev: Path,
    train_size: int | None,
    backbone: str,
    model: RCMDSettings,
    temperature: float,
    train_tokens: int,
    training: TrainingSettings,
    seed: int,
    data_seed: int,
    scorer: Path,
) -> Outcome:
    triplets = seeded_subset(read_jsonl(train, Triplet), train_size, data_seed)
    trained = RCMDScorer(load_encoder(backbone), model, trained_under)
    history = train_scorer(
        trained,
        triplets,
        read_jsonl(dev, ScoredPair),
        temperature=temperature,
        max_tokens=train_tokens,
        training=training,
        seed=seed,
    )
    trained.save(scorer)
    models = {"backbone": trained.backbone.origin}
    return Outcome(history=history, models=models, notes={"train_size": len(triplets)})
