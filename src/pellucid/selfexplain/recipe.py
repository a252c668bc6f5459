"""A whole classifier from labelled texts, with the settings that the benchmarks chose."""

import logging
import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from random import Random
from statistics import fmean

from pellucid.corpora.examples import LabelledText, hold_out
from pellucid.errors import InputError
from pellucid.models.backbones import SMALL_ENCODER, load_encoder
from pellucid.parsing.backends import load_parser
from pellucid.parsing.parser import Parse
from pellucid.parsing.settings import ParserSettings
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.baselines import bag_of_words_labels, majority_label
from pellucid.selfexplain.deletion.teaching import teach_deletion
from pellucid.selfexplain.phrases import ParsedExample, parse_examples
from pellucid.selfexplain.plain import distinct_labels, require_sentence_token
from pellucid.selfexplain.settings import ConceptSettings, DeletionHeadSettings, SelfExplainSettings
from pellucid.selfexplain.train import first_store, split_long_texts, train_classifier
from pellucid.text.subwords import require_texts
from pellucid.text.windows import split_windows
from pellucid.training.trained import DEV_SHARE, SEED, DevScore, Trained, require_enough, require_parallel, schedule

logger = logging.getLogger(__name__)

MAX_TOKENS = 96
MAX_DEV = 1000
DELETIONS = 6
HEAD_WORDS, HEAD_DEV_WORDS = 60_000, 1500
"""How much text teaches the deletion head, and chooses its checkpoint. They bound its time and memory."""


def fit_classifier(
    texts: Sequence[str],
    labels: Sequence[str],
    *,
    backbone: str = SMALL_ENCODER,
    epochs: int | None = None,
    batch_size: int = 32,
    learning_rate: float | None = None,
    seed: int = SEED,
) -> Trained[SelfExplainClassifier]:
    """Hold out a tenth of each label's texts, and train on the rest. Each window of a long text gets its label.

    Example:
        fit_classifier(tickets, teams).model.save("model")
    """
    require_parallel(texts=texts, labels=labels)
    rows = list(map(LabelledText, require_texts(texts), require_texts(labels, "label")))
    distinct_labels(labels)
    require_enough(len(set(texts)), "texts")
    train, dev = hold_out(rows, DEV_SHARE, seed, text=lambda r: r.text, stratum=lambda r: r.label, at_most=MAX_DEV)
    if not dev:
        raise InputError("No two texts have the same label. Is that the right column?")

    encoder = load_encoder(backbone)
    require_sentence_token(encoder)
    window = encoder.window(MAX_TOKENS)
    if learning_rate is None:
        learning_rate = 2e-4 if encoder.model.config.hidden_size <= 384 else 3e-5
    parts = sum(map(len, split_windows(encoder.tokenizer, [row.text for row in train], window)))
    training = schedule(parts, epochs, range(2, 11), batch_size, learning_rate, weight_decay=0.01, evaluations=6)
    logger.info("Parsing %d texts to train on, and %d held out.", len(train), len(dev))
    parser = load_parser()
    examples, held_out = (parse_examples(parser, rows) for rows in (train, dev))

    logger.info("Training the classifier for %d epochs.", training.epochs)
    settings = SelfExplainSettings(max_tokens=window, refresh_steps=math.ceil(parts / batch_size))
    classifier, history = train_classifier(
        encoder,
        first_store(encoder, examples, ConceptSettings(), window),
        examples,
        held_out,
        parser=ParserSettings(),
        settings=settings,
        training=training,
        seed=seed,
    )
    classifier.parser = parser

    logger.info("Teaching it what deleting a phrase does.")
    head_train = _some(split_long_texts(examples, encoder, window), HEAD_WORDS, seed)
    head = teach_deletion(
        classifier,
        head_train,
        _some(split_long_texts(held_out, encoder, window), HEAD_DEV_WORDS, seed),
        deletions=DELETIONS,
        settings=DeletionHeadSettings(),
        training=schedule(len(head_train), None, range(4, 11), 32, 2e-3, warmup=0.05, weight_decay=0.01),
        seed=seed,
    )
    return Trained(
        classifier,
        _scores(classifier, train, dev),
        {"classifier": history, "deletion_head": head},
        {"backbone": encoder.origin, "seed": seed, "train_size": len(train), "model": settings, "training": training},
    )


def _some(examples: list[ParsedExample], words: int, seed: int) -> list[Parse]:
    """A seeded draw of the texts, with about that many words in all."""
    shuffled = [example.parse for example in Random(seed).sample(examples, len(examples))]
    totals = accumulate((len(parse.words) for parse in shuffled), initial=0)
    return [parse for parse, before in zip(shuffled, totals, strict=False) if before < words]


def _scores(classifier: SelfExplainClassifier, train: list[LabelledText], dev: list[LabelledText]) -> list[DevScore]:
    texts = [row.text for row in dev]
    predictions = {"majority_label": [majority_label(train)] * len(dev)}
    with suppress(ValueError):  # The bag of words fails if the texts are only emoji or single characters
        predictions["bag_of_words"] = bag_of_words_labels(train, texts)
    predictions["selfexplain"] = classifier.plain.predict(texts)
    scores = []
    for label in [None, *sorted({row.label for row in dev})]:
        for system, predicted in predictions.items():
            right = [
                prediction == row.label
                for prediction, row in zip(predicted, dev, strict=True)
                if label in (None, row.label)
            ]
            scores.append(DevScore(system, "accuracy", 100 * fmean(right), len(right), label))
    return scores
