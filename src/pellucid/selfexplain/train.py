"""Training SelfExplain end to end, with a concept store that follows the encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import torch
from torch import Tensor

from pellucid.errors import InputError
from pellucid.parsing.settings import ParserSettings
from pellucid.selfexplain.api import Prepared, SelfExplainClassifier, SelfExplainConfig
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.phrases import ParsedExample, short_phrases
from pellucid.selfexplain.settings import SelfExplainSettings
from pellucid.training.backbones import Backbone
from pellucid.training.batching import map_by_length
from pellucid.training.devices import set_seed
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings


@dataclass(frozen=True)
class _Example:
    text: Prepared
    label: int
    own_concepts: frozenset[int]
    """Never retrieved for this example: no new text will find its own phrases in the store."""


def train_classifier(
    backbone: Backbone,
    store: ConceptStore,
    train: Sequence[ParsedExample],
    dev: Sequence[ParsedExample],
    *,
    parser: ParserSettings,
    settings: SelfExplainSettings,
    training: TrainingSettings,
    seed: int,
) -> tuple[SelfExplainClassifier, History]:
    """Train `backbone` in place. `store` holds the training set's concepts, and ends up to date."""
    labels = sorted({example.label for example in train})
    if len(labels) < 2:
        raise InputError(f"A classifier needs two labels or more, and the training set has only {labels}.")
    set_seed(seed)
    config = SelfExplainConfig(backbone=backbone.origin, labels=labels, parser=parser, settings=settings)
    classifier = SelfExplainClassifier(backbone, store, config)
    examples = [
        _Example(
            text,
            labels.index(example.label),
            store.ids_of([phrase.text for phrase in short_phrases(example.parse, store.settings.max_words)]),
        )
        for text, example in zip(classifier.prepare([example.parse for example in train]), train, strict=True)
    ]
    dev_texts = classifier.prepare([example.parse for example in dev])

    def loss(batch: list[_Example]) -> Tensor:
        encoded = classifier.encode([example.text for example in batch])
        _, concepts = classifier.retrieve(encoded.sentence, [example.own_concepts for example in batch])
        gold = torch.tensor([example.label for example in batch], device=concepts.device)
        return classifier.layers.loss(encoded, concepts, gold)

    def predict(batch: list[Prepared]) -> list[str]:
        logits = classifier.layers.label_logits(classifier.encode(batch).sentence)
        return [labels[index] for index in logits.argmax(1).tolist()]

    def accuracy() -> float:
        predicted = map_by_length(predict, dev_texts, len, "dev")
        return 100 * fmean(label == example.label for label, example in zip(predicted, dev, strict=True))

    def refresh(steps_done: int) -> None:
        if steps_done and steps_done % settings.refresh_steps == 0:
            store.refresh(backbone)

    history = fit(
        classifier.network,
        examples,
        length=lambda example: len(example.text),
        loss=loss,
        dev=DevMetric("accuracy", accuracy),
        settings=training,
        seed=seed,
        before_step=refresh,
    )
    store.refresh(backbone)
    return classifier, history
