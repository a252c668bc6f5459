"""Train a plain encoder, and label the test set. It shows no evidence, so its weights are not kept."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText
from pellucid.files import read_jsonl, write_jsonl
from pellucid.models.backbones import load_encoder
from pellucid.pipeline.outcome import Outcome, Splits
from pellucid.pipeline.predictions import Predictions
from pellucid.selfexplain.plain import train_plain
from pellucid.training.settings import TrainingSettings


def run(
    *,
    texts: Splits,
    backbone: str,
    max_tokens: int,
    dropout: float,
    layer_rate_factor: float,
    training: TrainingSettings,
    seed: int,
    predictions: Path,
) -> Outcome:
    classifier, history = train_plain(
        load_encoder(backbone),
        read_jsonl(texts.train, LabelledText),
        read_jsonl(texts.dev, LabelledText),
        max_tokens=max_tokens,
        dropout=dropout,
        layer_rate_factor=layer_rate_factor,
        training=training,
        seed=seed,
    )
    labels = classifier.predict([row.text for row in read_jsonl(texts.test, LabelledText)])
    write_jsonl(predictions, [Predictions.of("label", labels)])
    return Outcome(history=history, models={"backbone": classifier.backbone.origin})
