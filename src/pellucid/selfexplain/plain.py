"""The plain encoder: SelfExplain without its local and global layers."""

from collections.abc import Sequence
from statistics import fmean

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from pellucid.corpora.examples import LabelledText
from pellucid.errors import InputError
from pellucid.models.backbones import Backbone
from pellucid.models.devices import device_of, set_seed
from pellucid.selfexplain.encoding import encode
from pellucid.selfexplain.model import LabelLayer
from pellucid.selfexplain.windows import mean_logits
from pellucid.text.subwords import Subwords, split_subwords
from pellucid.text.windows import Window, split_windows
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings


class PlainClassifier:
    """Labels texts and shows nothing, so it needs no parser."""

    def __init__(self, backbone: Backbone, layer: LabelLayer, labels: list[str], max_tokens: int) -> None:
        backbone.check_window(max_tokens)
        self.backbone, self.layer, self.labels, self.max_tokens = backbone, layer, labels, max_tokens
        self.network = nn.ModuleList([backbone.model, layer]).to(device_of(backbone.model)).eval()

    def tokenise(self, texts: Sequence[str]) -> list[Subwords]:
        return split_subwords(self.backbone.tokenizer, texts, self.max_tokens)

    def windows(self, texts: Sequence[str]) -> list[list[Window]]:
        return split_windows(self.backbone.tokenizer, texts, self.max_tokens)

    def batch_logits(self, batch: Sequence[Subwords]) -> Tensor:
        return self.layer.label_logits(encode(self.backbone, batch, self.layer.pooling).sentence)

    def logits(self, texts: Sequence[str]) -> Tensor:
        """[text, label], on the CPU."""
        if not texts:
            return torch.zeros(0, len(self.labels))
        return mean_logits(self.batch_logits, self.windows(texts), padding=self.backbone.conventions.ignores_padding)

    def predict(self, texts: Sequence[str]) -> list[str]:
        return [self.labels[index] for index in self.logits(texts).argmax(1).tolist()]

    def dev_accuracy(self, dev: Sequence[LabelledText]) -> DevMetric:
        if not dev:
            raise InputError("There are no dev examples to choose a checkpoint with.")
        texts = [row.text for row in dev]
        return DevMetric(
            "accuracy", lambda: 100 * fmean(a == b.label for a, b in zip(self.predict(texts), dev, strict=True))
        )

    def dev_balanced_probability(self, dev: Sequence[LabelledText]) -> DevMetric:
        """The probability given to the right label, averaged within each label and then over them, in percent.

        A rare label counts as much as a common one. On a few dev texts, this also varies less than accuracy does.
        """
        texts, gold = [row.text for row in dev], torch.tensor([self.labels.index(row.label) for row in dev])

        def measure() -> dict[str, float]:
            probabilities = self.logits(texts).softmax(1)
            by_label = [float(probabilities[gold == label, label].mean()) for label in gold.unique()]
            accuracy = float((probabilities.argmax(1) == gold).double().mean())
            return {"balanced_probability": 100 * fmean(by_label), "accuracy": 100 * accuracy}

        return DevMetric("balanced_probability", measure)


def require_sentence_token(backbone: Backbone) -> None:
    if backbone.conventions.reads_left_to_right:
        raise InputError(
            f"{backbone.origin} reads from left to right, so its first token, which the label is read from, sees "
            "nothing of a text. Train on an encoder, such as BERT. A classifier of this kind that is already trained "
            "can be explained post hoc."
        )


def distinct_labels(labels: Sequence[str]) -> list[str]:
    distinct = sorted(set(labels))
    if len(distinct) < 2:
        raise InputError(f"A classifier needs two labels or more, and the training set has only {distinct}.")
    return distinct


def train_plain(
    backbone: Backbone,
    train: Sequence[LabelledText],
    dev: Sequence[LabelledText],
    *,
    max_tokens: int,
    dropout: float,
    layer_rate_factor: float,
    training: TrainingSettings,
    seed: int,
) -> tuple[PlainClassifier, History]:
    """Train `backbone` in place. Under one seed, SelfExplain gets the same first weights, batches and dropout."""
    require_sentence_token(backbone)
    labels = distinct_labels([row.label for row in train])
    set_seed(seed)
    layer = LabelLayer(backbone.model.config.hidden_size, len(labels), dropout)
    classifier = PlainClassifier(backbone, layer, labels, max_tokens)

    def loss(batch: list[tuple[Subwords, LabelledText]]) -> Tensor:
        logits = classifier.batch_logits([subwords for subwords, _ in batch])
        return cross_entropy(logits, torch.tensor([labels.index(row.label) for _, row in batch], device=logits.device))

    # As in SelfExplain's training, each window of a long text gets the text's label.
    covered = zip(train, classifier.windows([row.text for row in train]), strict=True)
    history = fit(
        classifier.network,
        [(window.subwords, row) for row, windows in covered for window in windows],
        length=lambda example: len(example[0].ids),
        loss=loss,
        dev=classifier.dev_accuracy(dev),
        settings=training,
        seed=seed,
        rate_factors={layer: layer_rate_factor},
    )
    return classifier, history
