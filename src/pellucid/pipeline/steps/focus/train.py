"""Train focus vectors on the frozen generator, with each source's top sentences as its highlights."""

from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.focus.api import FocusGenerator
from pellucid.focus.examples import FocusExample
from pellucid.focus.results import Attribution
from pellucid.focus.settings import HighlightSettings
from pellucid.focus.train import train_vectors
from pellucid.pipeline.outcome import Outcome
from pellucid.training.settings import TrainingSettings


def run(
    *,
    base: Path,
    attributions: Path,
    dev: Path,
    highlights: HighlightSettings,
    training: TrainingSettings,
    seed: int,
    generator: Path,
) -> Outcome:
    train = [
        FocusExample(row.source, row.target, [*row.sentences], [*row.sentences[: highlights.count(len(row.sentences))]])
        for row in read_jsonl(attributions, Attribution)
    ]
    model = FocusGenerator.load(base)
    history = train_vectors(model, train, read_jsonl(dev, FocusExample), training=training, seed=seed)
    model.save(generator)
    return Outcome(history=history, notes={"train_size": len(train)})
