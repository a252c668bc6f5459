"""Train focus vectors on the frozen generator; or, as a control, the same vectors with nothing highlighted."""

from dataclasses import replace
from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.focus.api import FocusGenerator
from pellucid.focus.examples import FocusExample
from pellucid.focus.train import train_vectors
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.steps.focus.highlights import read_highlighted
from pellucid.pipeline.steps.focus.systems import NO_HIGHLIGHT
from pellucid.training.settings import TrainingSettings


def run(
    *, system: str, base: Path, highlighted: Path, dev: Path, training: TrainingSettings, seed: int, vectors: Path
) -> Outcome:
    splits = [read_highlighted(highlighted), read_jsonl(dev, FocusExample)]
    if system == NO_HIGHLIGHT:
        splits = [[replace(example, highlights=[]) for example in split] for split in splits]
    generator = FocusGenerator.load(base)
    history = train_vectors(generator, splits[0], splits[1], training=training, seed=seed)
    generator.save_vectors(vectors)
    return Outcome(history=history, notes={"train_size": len(splits[0])})
