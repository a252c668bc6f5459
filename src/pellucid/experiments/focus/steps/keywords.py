"""Fine-tune the generator further, with keywords before each source, on the rows that the vectors get."""

from pathlib import Path

from pellucid.experiments.focus.steps.highlights import read_highlighted
from pellucid.files import read_jsonl
from pellucid.focus.baselines import Keywords
from pellucid.focus.examples import FocusExample
from pellucid.focus.generator import Generator
from pellucid.focus.train import fine_tune
from pellucid.pipeline.outcome import Outcome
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
    model, control = Generator.load(base), Keywords(read_jsonl(train, FocusExample), keywords)
    train_prompted, dev_prompted = (
        [control.prompted(example, model.settings.prompt) for example in split]
        for split in (read_highlighted(highlighted), read_jsonl(dev, FocusExample))
    )
    history = fine_tune(model, train_prompted, dev_prompted, training=keyword_training, seed=seed)
    model.save(generator)
    return Outcome(history=history)
