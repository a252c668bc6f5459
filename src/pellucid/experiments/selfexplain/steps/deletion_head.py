"""Teach the trained classifier's deletion head."""

from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.files import read_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.deletion.teaching import teach_deletion
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.settings import DeletionHeadSettings
from pellucid.training.settings import TrainingSettings


def run(
    *,
    trained: Path,
    train: Path,
    dev: Path,
    train_size: int | None,
    dev_size: int | None,
    deletions: int,
    model: DeletionHeadSettings,
    training: TrainingSettings,
    seed: int,
    data_seed: int,
    classifier: Path,
) -> Outcome:
    loaded = SelfExplainClassifier.load(trained)
    known, held_out = (
        [example.parse for example in seeded_subset(read_jsonl(path, ParsedExample), size, data_seed)]
        for path, size in [(train, train_size), (dev, dev_size)]
    )
    history = teach_deletion(loaded, known, held_out, deletions=deletions, settings=model, training=training, seed=seed)
    loaded.save(classifier)
    return Outcome(history=history, notes={"train_size": len(known)})
