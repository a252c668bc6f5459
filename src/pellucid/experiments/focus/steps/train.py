"""Train focus vectors on the frozen generator; or, as a control, the same vectors with nothing highlighted."""

from dataclasses import replace
from pathlib import Path

from pellucid.experiments.focus.steps.highlights import read_highlighted
from pellucid.files import read_jsonl
from pellucid.focus.examples import FocusExample
from pellucid.focus.generator import Generator
from pellucid.focus.train import train_vectors
from pellucid.pipeline.outcome import Outcome
from pellucid.training.settings import TrainingSettings


def run(
    *,
    with_highlights: bool,
    base: Path,
    highlighted: Path,
    dev: Path,
    training: TrainingSettings,
    seed: int,
    vectors: Path,
) -> Outcome:
    splits = [read_highlighted(highlighted), read_jsonl(dev, FocusExample)]
    if not with_highlights:
        splits = [[replace(example, highlights=[]) for example in split] for split in splits]
    generator = Generator.load(base)
    history = train_vectors(generator, splits[0], splits[1], training=training, seed=seed)
    generator.save_vectors(vectors)
    return Outcome(history=history, notes={"train_size": len(splits[0])})
