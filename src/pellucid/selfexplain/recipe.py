"""A whole classifier from labelled texts, with the settings that the benchmarks chose."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from pellucid.corpora.examples import LabelledText, hold_out
from pellucid.errors import InputError
from pellucid.models.backbones import SMALL_ENCODER, Backbone, load_encoder
from pellucid.models.devices import set_seed
from pellucid.parsing.backends import load_parser
from pellucid.parsing.parser import Parse
from pellucid.parsing.settings import ParserSettings
from pellucid.selfexplain.api import SelfExplainClassifier, SelfExplainConfig
from pellucid.selfexplain.baselines import bag_of_words_labels, majority_label
from pellucid.selfexplain.deletion.teaching import teach_deletion
from pellucid.selfexplain.evaluation import label_scores, require_labels
from pellucid.selfexplain.phrases import ParsedExample, parse_examples
from pellucid.selfexplain.plain import distinct_labels, require_sentence_token
from pellucid.selfexplain.probe import (
    REGRESSION,
    choose_boost,
    copy_probe,
    fit_probe,
    label_name_vectors,
    suspect_labels,
    text_vectors,
)
from pellucid.selfexplain.settings import ConceptSettings, DeletionHeadSettings, SelfExplainSettings
from pellucid.selfexplain.train import first_store, split_long_texts, train_classifier
from pellucid.text.subwords import require_texts
from pellucid.text.windows import split_windows
from pellucid.training.history import History
from pellucid.training.trained import DEV_SHARE, SEED, DevScore, Trained, require_enough, require_parallel, schedule

logger = logging.getLogger(__name__)

MAX_TOKENS = 96
MAX_DEV = 1000
DELETIONS = 6
HEAD_WORDS, FROZEN_HEAD_WORDS = (60_000, 1500), (6000, 400)
"""How much text teaches the deletion head, and how much chooses its checkpoint. They bound its time and memory."""


def fit_classifier(
    texts: Sequence[str],
    labels: Sequence[str],
    *,
    backbone: str = SMALL_ENCODER,
    frozen: bool = False,
    epochs: int | None = None,
    batch_size: int = 32,
    learning_rate: float | None = None,
    seed: int = SEED,
) -> Trained[SelfExplainClassifier]:
    """Train with a tenth of each label's texts held out, take the scores, and then fit the label layer to them all.

    Every label counts the same, however few its texts. `frozen` leaves the encoder as it is, which is much faster.

    Example:
        fit_classifier(tickets, teams).model.save("model")
    """
    require_parallel(texts=texts, labels=labels)
    texts, labels = require_texts(texts), require_labels(labels)
    rows = list(map(LabelledText, texts, labels))
    distinct_labels(labels)
    require_enough(len(set(texts)), "texts")
    if frozen and (epochs, learning_rate) != (None, None):
        raise InputError("A frozen encoder is not trained, so it takes no epochs and no learning rate.")
    train, dev = _split(rows, seed)
    encoder = load_encoder(backbone)
    require_sentence_token(encoder)
    window = encoder.window(MAX_TOKENS)
    if learning_rate is None:
        learning_rate = 1e-4 if encoder.model.config.hidden_size <= 384 else 3e-5
    parts = sum(map(len, split_windows(encoder.tokenizer, [texts[n] for n in train], window)))
    training = schedule(parts, epochs, range(2, 11), batch_size, learning_rate, weight_decay=0.01, evaluations=6)
    settings = SelfExplainSettings(
        max_tokens=window, refresh_steps=math.ceil(parts / batch_size), pooling="mean", balanced=True
    )

    logger.info("Parsing %d texts to train on, and %d held out.", len(train), len(dev))
    parser = load_parser()
    parsed, vectors = parse_examples(parser, rows), text_vectors(encoder, texts, window)
    known, held_out = ([parsed[n] for n in part] for part in (train, dev))
    suspects, train_labels = suspect_labels(vectors, rows), [labels[n] for n in train]
    predictions = _simple_baselines([rows[n] for n in train], [texts[n] for n in dev])
    predictions["frozen_encoder"] = fit_probe(vectors[train], train_labels).predict(vectors[dev]).tolist()
    boost = choose_boost(vectors[train], [rows[n] for n in train])  # Before fine-tuning, which learns them by heart
    histories: dict[str, History] = {}
    if frozen:
        classifier = _untrained(encoder, parsed, settings, seed)
    else:
        logger.info("Training the classifier for %d epochs.", training.epochs)
        store = first_store(encoder, known, ConceptSettings(), window)
        classifier, histories["classifier"] = train_classifier(
            encoder, store, known, held_out, parser=ParserSettings(), settings=settings, training=training, seed=seed
        )
        vectors = text_vectors(encoder, texts, window)
        classifier.store = first_store(encoder, parsed, ConceptSettings(), window)
    names = label_name_vectors(encoder, fit_probe(vectors[train], train_labels), window)

    def fit_label_layer(places: Sequence[int]) -> Any:
        examples = np.vstack([vectors[places], *names.values()])
        return fit_probe(examples, [*(labels[n] for n in places), *names], boost=boost)

    predictions["selfexplain"] = fit_label_layer(train).predict(vectors[dev]).tolist()
    _warn_of_unpredicted(labels, predictions["selfexplain"])
    scores, balanced = _scores(predictions, [labels[n] for n in dev])
    # With five texts to a label, the one that was held out is worth several points.
    copy_probe(fit_label_layer(range(len(rows))), classifier.layers)
    classifier.parser = parser
    histories["deletion_head"] = _teach_deletion(classifier, known, held_out, seed)
    used: dict[str, Any] = {"backbone": encoder.origin, "seed": seed, "train_size": len(train), "frozen": frozen}
    used |= {"model": settings, "rare_label_boost": boost, "label_names_as_texts": bool(names)}
    used |= {} if frozen else {"training": training}
    return Trained(classifier, scores, histories, used, balanced, suspects)


def _split(rows: list[LabelledText], seed: int) -> tuple[list[int], list[int]]:
    """The places of the rows to train on, and of those to hold out. Every label is trained on."""
    train, dev = hold_out(
        range(len(rows)), DEV_SHARE, seed, text=lambda n: rows[n].text, stratum=lambda n: rows[n].label, at_most=MAX_DEV
    )
    known = {rows[n].label for n in train}
    if not (testable := [n for n in dev if rows[n].label in known]):
        raise InputError("No two texts have the same label. Is that the right column?")
    return sorted({*train, *dev}.difference(testable)), testable


def _untrained(
    encoder: Backbone, examples: list[ParsedExample], settings: SelfExplainSettings, seed: int
) -> SelfExplainClassifier:
    set_seed(seed)
    labels = distinct_labels([example.label for example in examples])
    config = SelfExplainConfig(
        backbone=encoder.origin, labels=labels, parser=ParserSettings(), settings=settings, frozen=True
    )
    return SelfExplainClassifier(
        encoder, first_store(encoder, examples, ConceptSettings(), settings.max_tokens), config
    )


def _teach_deletion(
    classifier: SelfExplainClassifier, train: list[ParsedExample], dev: list[ParsedExample], seed: int
) -> History:
    logger.info("Teaching it what deleting a phrase does.")
    config = classifier.config
    head_train, head_dev = (
        _some(split_long_texts(examples, classifier.backbone, config.settings.max_tokens), words, seed)
        for examples, words in zip((train, dev), FROZEN_HEAD_WORDS if config.frozen else HEAD_WORDS, strict=True)
    )
    training = schedule(len(head_train), None, range(4, 11), 32, 2e-3, warmup=0.05, weight_decay=0.01)
    return teach_deletion(
        classifier,
        head_train,
        head_dev,
        deletions=DELETIONS,
        settings=DeletionHeadSettings(),
        training=training,
        seed=seed,
    )


def _some(examples: list[ParsedExample], words: int, seed: int) -> list[Parse]:
    """A seeded draw of the texts, with about that many words in all."""
    shuffled = [example.parse for example in Random(seed).sample(examples, len(examples))]
    totals = accumulate((len(parse.words) for parse in shuffled), initial=0)
    return [parse for parse, before in zip(shuffled, totals, strict=False) if before < words]


def _simple_baselines(train: list[LabelledText], texts: list[str]) -> dict[str, list[str]]:
    predictions = {"majority_label": [majority_label(train)] * len(texts)}
    with suppress(ValueError):  # The bag of words fails if the texts are only emoji or single characters
        predictions["bag_of_words"] = bag_of_words_labels(train, texts, **REGRESSION)
    return predictions


def _scores(predictions: dict[str, list[str]], gold: list[str]) -> tuple[list[DevScore], list[DevScore]]:
    """Each system's accuracy, in all and for each label; and its macro-F1."""
    scores, counts = [], Counter(gold)
    for label in [None, *sorted(counts)]:
        for system, predicted in predictions.items():
            right = [ours == true for ours, true in zip(predicted, gold, strict=True) if label in (None, true)]
            scores.append(DevScore(system, "accuracy", 100 * fmean(right), len(right), label))
    balanced = [
        DevScore(system, "macro_f1", fmean(score.f1 for score in label_scores(gold, predicted)), len(gold))
        for system, predicted in predictions.items()
    ]
    return scores, balanced


def _warn_of_unpredicted(labels: Sequence[str], predicted: Sequence[str]) -> None:
    if missed := [f"{label!r} ({count})" for label, count in Counter(labels).most_common() if label not in predicted]:
        logger.warning(
            "These labels were never predicted for a held-out text, and may need more texts than they have: %s.",
            ", ".join(missed[:10]) + (f" and {len(missed) - 10} more" if missed[10:] else ""),
        )
