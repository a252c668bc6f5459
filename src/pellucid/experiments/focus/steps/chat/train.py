"""Teach a chat model's focus vectors from the training passages alone. Their questions and answers are not used."""

from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.experiments.focus.chat.cases import Case
from pellucid.experiments.focus.steps.chat.loading import load_chat_model
from pellucid.files import read_jsonl
from pellucid.focus.chat.train import pieces, train_vectors, with_targets
from pellucid.focus.examples import FocusExample
from pellucid.pipeline.outcome import Outcome
from pellucid.training.settings import TrainingSettings


def run(
    *,
    train: Path,
    dev: Path,
    backbone: str,
    answer_tokens: int,
    train_size: int | None,
    dev_size: int | None,
    training: TrainingSettings,
    data_seed: int,
    seed: int,
    vectors: Path,
) -> Outcome:
    model, splits = load_chat_model(backbone, answer_tokens), []
    for path, size in [(train, train_size), (dev, dev_size)]:
        texts = {case.source: FocusExample(case.source, "", case.sentences) for case in read_jsonl(path, Case)}
        sources = {piece.source: piece for text in texts.values() for piece in pieces(text)}
        splits.append(with_targets(model, seeded_subset(list(sources.values()), size, data_seed), data_seed))
    history = train_vectors(model, splits[0], splits[1], training, seed)
    model.generator.save_vectors(vectors)
    return Outcome(history, {"backbone": model.generator.backbone.origin}, {"train_size": len(splits[0])})
