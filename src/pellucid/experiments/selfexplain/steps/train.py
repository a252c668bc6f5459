"""Train SelfExplain."""

from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.models.backbones import load_encoder
from pellucid.parsing.settings import ParserSettings
from pellucid.pipeline.outcome import Outcome
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.settings import SelfExplainSettings
from pellucid.selfexplain.train import train_classifier
from pellucid.training.settings import TrainingSettings


def run(
    *,
    train: Path,
    dev: Path,
    store: Path,
    backbone: str,
    parser: ParserSettings,
    model: SelfExplainSettings,
    training: TrainingSettings,
    seed: int,
    classifier: Path,
) -> Outcome:
    trained, history = train_classifier(
        load_encoder(backbone),
        ConceptStore.load(store),
        read_jsonl(train, ParsedExample),
        read_jsonl(dev, ParsedExample),
        parser=parser,
        settings=model,
        training=training,
        seed=seed,
    )
    trained.save(classifier)
    return Outcome(history=history, models={"backbone": trained.backbone.origin})
