"""Training SelfExplain end to end, with a concept store that follows the encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from pellucid.corpora.examples import LabelledText
from pellucid.models.backbones import Backbone
from pellucid.models.devices import device_of, set_seed
from pellucid.parsing.settings import ParserSettings
from pellucid.selfexplain.api import SelfExplainClassifier, SelfExplainConfig
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.encoding import Prepared, encode, phrase_weights
from pellucid.selfexplain.model import pool
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.plain import distinct_labels, require_sentence_token
from pellucid.selfexplain.probe import SOFT_C, copy_probe, fit_probe, text_vectors
from pellucid.selfexplain.settings import ConceptSettings, SelfExplainSettings
from pellucid.text.windows import split_windows
from pellucid.training.checkpoints import Carried
from pellucid.training.history import History
from pellucid.training.loop import fit
from pellucid.training.settings import TrainingSettings


@dataclass(frozen=True)
class _Example:
    text: Prepared
    label: int
    excluded_concepts: frozenset[int]
    """The example's own phrases. They are never retrieved for it, as no new text will find its own in the store."""


def split_long_texts(examples: Sequence[ParsedExample], backbone: Backbone, max_tokens: int) -> list[ParsedExample]:
    """Each window of a long text becomes an example, with the text's label."""
    backbone.check_window(max_tokens)
    covered = split_windows(backbone.tokenizer, [example.parse.text for example in examples], max_tokens)
    return [
        ParsedExample(example.parse.within(window.span), example.label)
        for example, windows in zip(examples, covered, strict=True)
        for window in windows
    ]


def first_store(
    backbone: Backbone, train: Sequence[ParsedExample], settings: ConceptSettings, max_tokens: int
) -> ConceptStore:
    """The concepts that training starts from, as the pretrained encoder reads them."""
    require_sentence_token(backbone)
    return ConceptStore.build(split_long_texts(train, backbone, max_tokens), backbone, settings, max_tokens)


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
    train = split_long_texts(train, backbone, settings.max_tokens)
    labels = distinct_labels([example.label for example in train])
    set_seed(seed)
    config = SelfExplainConfig(backbone=backbone.origin, labels=labels, parser=parser, settings=settings)
    classifier = SelfExplainClassifier(backbone, store, config)
    examples = [
        _Example(text, labels.index(example.label), store.ids_in(example.parse))
        for text, example in zip(classifier.prepare([example.parse for example in train]), train, strict=True)
    ]
    if settings.pooling == "mean":
        vectors = text_vectors(backbone, [example.parse.text for example in train], settings.max_tokens)
        copy_probe(fit_probe(vectors, [example.label for example in train], SOFT_C), classifier.layers)
    counts = torch.tensor([example.label for example in examples], device=device_of(backbone.model)).bincount()
    log_prior = (counts / counts.sum()).log() if settings.balanced else 0

    def loss(batch: list[_Example]) -> Tensor:
        texts = [example.text for example in batch]
        tokens = encode(backbone, [text.subwords for text in texts], settings.pooling)
        encoded = pool(tokens, phrase_weights(texts, tokens.mask))
        gold = torch.tensor([example.label for example in batch], device=tokens.mask.device)
        if not settings.alpha:
            return classifier.layers.loss(encoded, None, gold, log_prior)
        ids = store.search(encoded.sentence, settings.neighbours, [example.excluded_concepts for example in batch])
        return classifier.layers.loss(encoded, store.vectors[torch.tensor(ids)].to(gold.device), gold, log_prior)

    def refresh(steps_done: int) -> None:
        if settings.alpha and steps_done and steps_done % settings.refresh_steps == 0:
            store.refresh(backbone)

    dev_metric = classifier.plain.dev_balanced_probability if settings.balanced else classifier.plain.dev_accuracy
    history = fit(
        classifier.plain.network,
        examples,
        length=lambda example: len(example.text),
        loss=loss,
        dev=dev_metric([LabelledText(example.parse.text, example.label) for example in dev]),
        settings=training,
        seed=seed,
        before_step=refresh,
        carried=Carried(lambda: store.vectors, store.index_vectors),
        rate_factors={classifier.layers: settings.layer_rate_factor},
    )
    store.refresh(backbone)
    return classifier, history
