"""Fine-tune the generator further, with keywords before each source, on the rows that the vectors get."""

from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.focus.api import FocusGenerator
from pellucid.focus.baselines import Keywords
from pellucid.focus.examples import FocusExample
from pellucid.focus.train import fine_tune
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.steps.focus.highlights import read_highlighted
from pellucid.training.settings import TrainingSettings


def run(
    *,
    base: Path,
    train: Path,
    highlighted: Path,
    dev: Path,
    keywords: int,
    keyword_training: TrainingSettings,
    seed: int,
    generator: Path,
) -> Outcome:
    model, control = FocusGenerator.load(base), Keywords(read_jsonl(train, FocusExample), keywords)
    lessons, checks = (
        [control.prompted(example, model.settings.prompt) for example in split]
        for split in (read_highlighted(highlighted), read_jsonl(dev, FocusExample))
    )
    history = fine_tune(model, lessons, checks, training=keyword_training, seed=seed)
    model.save(generator)
    return Outcome(history=history)
