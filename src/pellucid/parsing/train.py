"""Training the chart parser: every span and every tag is classified on its own."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from pellucid.models.backbones import Backbone
from pellucid.models.batching import map_by_length, pad
from pellucid.models.devices import device_of, set_seed
from pellucid.parsing.chart import ChartConfig, ChartParser
from pellucid.parsing.evaluate import bracket_counts, bracket_f1
from pellucid.parsing.parser import MAX_WORDS
from pellucid.parsing.settings import ChartSettings
from pellucid.text.trees import ParsedSentence
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings

Embedded = tuple[ParsedSentence, Tensor]
IGNORED = -100


def train_parser(
    backbone: Backbone,
    train: Sequence[ParsedSentence],
    dev: Sequence[ParsedSentence],
    *,
    settings: ChartSettings,
    training: TrainingSettings,
    credit: str,
    seed: int,
) -> tuple[ChartParser, History]:
    train = [tree for tree in train if 0 < len(tree.words) <= MAX_WORDS]
    tags = sorted({tag for tree in train for tag in tree.tags})
    categories = sorted({constituent.label for tree in train for constituent in tree.constituents})
    set_seed(seed)
    config = ChartConfig(backbone=backbone.origin, settings=settings, tags=tags, categories=categories, credit=credit)
    parser = ChartParser(backbone, config)
    device = device_of(parser.model)

    def embed(trees: Sequence[ParsedSentence]) -> list[Embedded]:
        # The encoder is frozen, so one pass serves every epoch.
        vectors = map_by_length(parser.embed, [tree.words for tree in trees], len, "embedding")
        return list(zip(trees, vectors, strict=True))

    def span_classes(tree: ParsedSentence) -> list[int]:
        classes = [0] * (len(tree.words) * (len(tree.words) + 1) // 2)
        for label, start, end in tree.constituents:
            classes[end * (end - 1) // 2 + start] = categories.index(label) + 1
        return classes

    def loss(batch: list[Embedded]) -> Tensor:
        tag_logits, boundaries = parser.encode([vectors for _, vectors in batch])
        gold_tags, words = pad([[tags.index(tag) for tag in tree.tags] for tree, _ in batch], IGNORED, device)
        gold_spans, _ = pad([span_classes(tree) for tree, _ in batch], IGNORED, device)
        losses = [
            cross_entropy(logits.flatten(0, 1), gold.flatten(), reduction="sum")
            for logits, gold in [(tag_logits, gold_tags), (parser.model.span_logits(boundaries), gold_spans)]
        ]
        return torch.stack(losses).sum() / words.sum()

    def length(example: Embedded) -> int:
        return len(example[0].words)

    dev_words, dev_vectors = [tree.words for tree in dev], [vectors for _, vectors in embed(dev)]
    f1 = DevMetric("f1", lambda: bracket_f1(bracket_counts(parser.decode(dev_words, dev_vectors), dev)))
    return parser, fit(parser.model, embed(train), length=length, loss=loss, dev=f1, settings=training, seed=seed)
