"""Fine-tune the generator on its task."""

from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.focus.examples import FocusExample
from pellucid.focus.generator import Generator
from pellucid.focus.settings import FocusSettings
from pellucid.focus.train import fine_tune
from pellucid.models.backbones import load_encoder_decoder
from pellucid.pipeline.outcome import Outcome
from pellucid.training.settings import TrainingSettings


def run(
    *,
    train: Path,
    dev: Path,
    backbone: str,
    model: FocusSettings,
    fine_tuning: TrainingSettings,
    seed: int,
    base: Path,
) -> Outcome:
    generator = Generator(load_encoder_decoder(backbone), model)
    history = fine_tune(
        generator,
        read_jsonl(train, FocusExample),
        read_jsonl(dev, FocusExample),
        training=fine_tuning,
        seed=seed,
    )
    generator.save(base)
    return Outcome(history=history, models={"backbone": generator.backbone.origin})
