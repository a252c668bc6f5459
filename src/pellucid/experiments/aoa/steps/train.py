"""Train one reader, on the questions of one word type or of several."""

from pathlib import Path

from pellucid.aoa.settings import ReaderSettings
from pellucid.aoa.train import train_reader
from pellucid.corpora.cloze import read_questions
from pellucid.pipeline.outcome import Outcome
from pellucid.training.settings import TrainingSettings


def run(
    *, train: list[Path], dev: list[Path], model: ReaderSettings, training: TrainingSettings, seed: int, trained: Path
) -> Outcome:
    train_set, dev_set = ([question for path in paths for question in read_questions(path)] for paths in (train, dev))
    reader, history = train_reader(train_set, dev_set, settings=model, training=training, seed=seed)
    reader.save(trained)
    return Outcome(history=history, notes={"vocabulary": len(reader.vocabulary.words)})
