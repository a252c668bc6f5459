"""Training the reader."""

from collections.abc import Sequence

import torch
from torch import Tensor

from pellucid.aoa.evaluate import reader_accuracy
from pellucid.aoa.reader import MIN_PROBABILITY, Reader, document_length
from pellucid.aoa.settings import ReaderSettings
from pellucid.aoa.vocabulary import Vocabulary
from pellucid.corpora.cloze import Question
from pellucid.errors import InputError
from pellucid.training.devices import set_seed
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings


def train_reader(
    train: Sequence[Question],
    dev: Sequence[Question],
    *,
    settings: ReaderSettings,
    training: TrainingSettings,
    seed: int,
) -> tuple[Reader, History]:
    """Minimise -log P(answer), plus an L2 penalty on the embeddings."""
    set_seed(seed)
    reader = Reader(Vocabulary.build(train, settings.min_count, settings.unknown_slots), settings)

    def loss(batch: list[Question]) -> Tensor:
        _, probabilities, numberings = reader.attend(batch)
        answers = []
        for question, numbering in zip(batch, numberings, strict=True):
            if question.answer.lower() not in numbering:
                raise InputError(
                    f"The answer {question.answer!r} to {' '.join(question.query)!r} is not in its document."
                )
            answers.append(numbering[question.answer.lower()])
        likelihood = probabilities[torch.arange(len(batch)), answers].clamp(min=MIN_PROBABILITY)
        return -likelihood.log().mean() + settings.embedding_l2 * reader.model.embedding.weight.square().sum()

    accuracy = DevMetric("accuracy", lambda: reader_accuracy(reader, dev))
    history = fit(reader.model, train, length=document_length, loss=loss, dev=accuracy, settings=training, seed=seed)
    return reader, history
