"""A whole re-ranked reader, from books or from questions."""

import logging
import random
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import get_args

from pellucid.aoa.api import PRETRAINED_BEST, AoAConfig, AoAReader, PretrainedConfig
from pellucid.aoa.baselines import most_frequent_candidate
from pellucid.aoa.features import LanguageModels
from pellucid.aoa.nbest import FEATURES, PRETRAINED, NBest
from pellucid.aoa.ngrams.kenlm_models import check_order
from pellucid.aoa.pretrained import PretrainedModel
from pellucid.aoa.questions import build_questions
from pellucid.aoa.reader import passages
from pellucid.aoa.rerankers import Reranker
from pellucid.aoa.reranking import Weights
from pellucid.aoa.settings import (
    LanguageModelSettings,
    MiraSettings,
    PretrainedSettings,
    QuestionSettings,
    ReaderSettings,
    WordClassSettings,
    WordType,
)
from pellucid.aoa.train import train_reader
from pellucid.corpora.books import Book, TaggedBook
from pellucid.corpora.cloze import Question
from pellucid.corpora.examples import seeded_subset
from pellucid.errors import InputError
from pellucid.parsing.backends import load_parser
from pellucid.training.trained import DEV_SHARE, SEED, DevScore, Trained, require_enough, schedule

logger = logging.getLogger(__name__)

MAX_DEV = 1000
N_BEST = 5
SHARED_CONTEXT = 4
READER = ReaderSettings(embedding_size=128, hidden_size=96, embedding_l2=0, min_count=3, hidden_names=0.5)


def fit_reader(
    data: Sequence[Book] | Sequence[Question],
    *,
    order: int = 5,
    pretrained_model: str | None = None,
    epochs: int | None = None,
    batch_size: int = 16,
    learning_rate: float = 5e-3,
    seed: int = SEED,
) -> Trained[AoAReader]:
    """Train a reader on books or on questions. The last tenth of each book, or of the questions, is held out.

    `order` is that of the n-gram models. `pretrained_model` is a masked language model, to tune its feature too.

    Example:
        fit_reader([read_book(path) for path in Path("books").glob("*.txt")]).model.save("model")
    """
    check_order(order)
    schedule(1, epochs, range(2, 11), batch_size, learning_rate)  # Bad values are refused before the long work
    filler = None if pretrained_model is None else PretrainedModel(PretrainedSettings(backbone=pretrained_model))
    books, questions = [book for book in data if isinstance(book, Book)], [q for q in data if isinstance(q, Question)]
    if len(data) not in (len(books), len(questions)):
        raise InputError("Give a list of books, or a list of questions.")
    train, dev, text = _from_books(books, seed) if books else _from_questions(questions)

    training = schedule(len(passages(train)), epochs, range(2, 11), batch_size, learning_rate, max_gradient_norm=5)
    logger.info("Training on %d questions for %d epochs, with %d held out.", len(train), training.epochs, len(dev))
    reader, history = train_reader(train, dev, settings=READER, training=training, seed=seed)
    logger.info("Estimating the n-gram models, and weighing the features.")
    language_models = _language_models(text, order)
    lists = []
    for question, output in zip(dev, reader.read(dev), strict=True):
        best = NBest(question.candidates, {"reader": output.log_probabilities()}, question.answer).best(PRETRAINED_BEST)
        features = language_models.features(replace(question, candidates=best.candidates))
        lists.append(replace(best, features=best.features | features))

    def accuracy(answers: Iterable[str]) -> float:
        return 100 * fmean(question.is_answer(answer) for question, answer in zip(dev, answers, strict=True))

    values = {
        "most_frequent_candidate": accuracy(map(most_frequent_candidate, dev)),
        "reader": accuracy(n_best.candidates[0] for n_best in lists),
    }

    def tune(system: str, features: tuple[str, ...]) -> Weights:
        reranker = Reranker(features, N_BEST)
        tuned = reranker.tune(lists, MiraSettings(), seed)
        values[system] = accuracy(reranker.choose(n_best, tuned) for n_best in lists)
        return tuned

    weights, extra = tune("reranked", FEATURES), None
    if filler is not None:
        asked = [replace(question, candidates=best.candidates) for question, best in zip(dev, lists, strict=True)]
        for best, scores in zip(lists, filler.log_probabilities(asked), strict=True):
            best.features[PRETRAINED] = scores
        extra = PretrainedConfig(
            settings=PretrainedSettings(backbone=filler.backbone.origin),
            weights=tune("reranked_with_pretrained", (*FEATURES, PRETRAINED)),
        )
    name = f"{len(data)} {'books' if books else 'questions'}"
    return Trained(
        AoAReader(
            [reader], language_models, AoAConfig(trained_on=name, n_best=N_BEST, weights=weights, pretrained=extra)
        ),
        [DevScore(system, "accuracy", value, len(dev)) for system, value in values.items()],
        {"reader": history},
        {"seed": seed, "train_size": len(train), "order": order, "model": READER, "training": training},
    )


def _from_books(books: Sequence[Book], seed: int) -> tuple[list[Question], list[Question], list[Sequence[str]]]:
    logger.info("Finding the nouns and names in %d sentences.", sum(len(book.sentences) for book in books))
    parser, generator, settings = load_parser(), random.Random(seed), QuestionSettings()
    train: list[Question] = []
    dev: list[Question] = []
    text: list[Sequence[str]] = []
    for book in books:
        tags, cut = parser.tag(book.sentences), round((1 - DEV_SHARE) * len(book.sentences))
        text += book.sentences[:cut]
        # A held-out query is never trained on, though the first ones have their context before the cut.
        parts = [
            (train, slice(cut), SHARED_CONTEXT),
            (dev, slice(max(cut - settings.context_sentences, 0), None), None),
        ]
        for questions, part, shared in parts:
            tagged = TaggedBook(book.title, book.sentences[part], tags[part])
            for word_type in get_args(WordType):
                questions += build_questions(tagged, word_type, settings, generator, shared)
    if not train or not dev:
        raise InputError(
            f"The books are too short: each question needs {settings.context_sentences} sentences before it."
        )
    return train, seeded_subset(dev, MAX_DEV, seed), text


def _from_questions(given: Sequence[Question]) -> tuple[list[Question], list[Question], list[Sequence[str]]]:
    """Hold out the last questions, because in CBT a query appears in the contexts of the questions after it."""
    documents = passages(given)
    require_enough(len(documents), "documents")
    cut = len(documents) - min(round(DEV_SHARE * len(documents)), MAX_DEV)
    train, dev = ([question for passage in part for question in passage] for part in (documents[:cut], documents[cut:]))
    held_out = {tuple(question.filled(question.answer)) for question in dev}
    sentences = dict.fromkeys(
        tuple(map(str.lower, sentence))
        for question in train
        for sentence in (*question.context, question.filled(question.answer))
    )
    return train, dev, [sentence for sentence in sentences if sentence not in held_out]


def _language_models(text: Sequence[Sequence[str]], order: int) -> LanguageModels:
    """KenLM reads only files, so they lie in a temporary folder for as long as the models live."""
    folder, words = tempfile.TemporaryDirectory(), {word.lower() for sentence in text for word in sentence}
    classes = WordClassSettings(classes=min(max(len(words) // 20, 2), 1000))
    models, _ = LanguageModels.estimate(text, Path(folder.name, "models"), LanguageModelSettings(order=order), classes)
    weakref.finalize(models, folder.cleanup)
    return models
