"""Training the reader."""

import logging
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from pellucid.aoa.evaluate import reader_accuracy
from pellucid.aoa.nbest import MIN_PROBABILITY
from pellucid.aoa.reader import Passage, Reader, document_length, mentions, passages
from pellucid.aoa.settings import ReaderSettings
from pellucid.aoa.vocabulary import Vocabulary, count_spellings
from pellucid.corpora.cloze import Question
from pellucid.models.devices import set_seed
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings

logger = logging.getLogger(__name__)


def train_reader(
    train: Sequence[Question],
    dev: Sequence[Question],
    *,
    settings: ReaderSettings,
    training: TrainingSettings,
    seed: int,
) -> tuple[Reader, History]:
    """Minimise -log P(answer), plus an L2 penalty on the embeddings. A batch counts documents, not questions."""
    set_seed(seed)
    spellings = count_spellings(train)
    reader = Reader(Vocabulary.build(spellings, settings.min_count, settings.unknown_slots), settings)
    names = _names(train, spellings)

    def loss(batch: list[Passage]) -> Tensor:
        hidden = {names[n] for n in torch.randperm(len(names))[: round(settings.hidden_names * len(names))].tolist()}
        likelihoods = []
        for passage, votes in zip(batch, reader.attend(batch, hidden), strict=True):
            places = torch.from_numpy(mentions(passage[0].document(), [question.answer for question in passage]))
            likelihoods.append((votes.sum(1) * places.to(votes.device)).sum(1))
        surprisal = -torch.cat(likelihoods).clamp(min=MIN_PROBABILITY).log().mean()
        if not settings.embedding_l2:
            return surprisal
        return surprisal + settings.embedding_l2 * reader.model.embedding.weight.square().sum()

    accuracy = DevMetric("accuracy", lambda: reader_accuracy(reader, dev))
    examples = _answerable(train)
    return reader, fit(
        reader.model, examples, length=document_length, loss=loss, dev=accuracy, settings=training, seed=seed
    )


def _names(questions: Sequence[Question], spellings: Counter[str]) -> list[str]:
    """The answers that are more often written with a capital than without."""
    answers = {question.answer for question in questions}
    return sorted(
        {word.lower() for word in answers if word[:1].isupper() and spellings[word] > spellings[word.lower()]}
    )


def _answerable(questions: Sequence[Question]) -> list[Passage]:
    kept: list[Passage] = []
    for passage in passages(questions):
        words = set(passage[0].document())
        if answerable := [question for question in passage if question.answer.lower() in words]:
            kept.append(answerable)
    if lost := len(questions) - sum(map(len, kept)):
        logger.warning("%d of %d training questions are left out: the document lacks the answer.", lost, len(questions))
    return kept
