"""Train the reader."""

from pathlib import Path

from pellucid.aoa.settings import ReaderSettings
from pellucid.aoa.train import train_reader
from pellucid.corpora.cloze import read_questions
from pellucid.pipeline.outcome import Outcome
from pellucid.training.settings import TrainingSettings


def run(
    *, train: Path, dev: Path, model: ReaderSettings, training: TrainingSettings, seed: int, reader: Path
) -> Outcome:
    trained, history = train_reader(
        read_questions(train), read_questions(dev), settings=model, training=training, seed=seed
    )
    trained.save(reader)
    return Outcome(history=history, notes={"vocabulary": len(trained.vocabulary.words)})
