"""The bundled parser and tagger: a small network on the lower layers of a frozen encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from pellucid.errors import InputError
from pellucid.models.backbones import Backbone, load_encoder
from pellucid.models.batching import map_by_length, pad, pooling_weights
from pellucid.models.devices import device_of
from pellucid.models.saving import open_saved, saving
from pellucid.parsing.chart_model import ChartModel, all_spans, best_tree
from pellucid.parsing.parser import MAX_WORDS, Parser
from pellucid.parsing.settings import ChartSettings
from pellucid.text.spans import Span
from pellucid.text.trees import Constituent, ParsedSentence
from pellucid.text.windows import split_windows, unknown_in
from pellucid.training.settings import Settings

BUNDLED = Path(__file__).with_name("chart_weights")
KIND = "chart-parser"


class ChartConfig(Settings):
    backbone: str
    settings: ChartSettings
    tags: list[str]
    categories: list[str]
    credit: str
    """Whose treebanks the weights were learned from."""


class ChartParser(Parser):
    def __init__(self, backbone: Backbone, config: ChartConfig) -> None:
        """An untrained parser. Use `load` for a trained one."""
        layers = getattr(getattr(backbone.model, "encoder", None), "layer", [])
        if len(layers) < max(config.settings.layers):
            raise InputError(
                f"The chart parser needs a BERT-like encoder with {max(config.settings.layers)} layers, "
                f"which {backbone.origin} is not."
            )
        del layers[max(config.settings.layers) :]
        self.backbone, self.config, self.origin = backbone, config, backbone.origin
        input_size = backbone.model.config.hidden_size * len(config.settings.layers)
        self.model = ChartModel(input_size, len(config.tags), len(config.categories), config.settings)
        self.model.to(device_of(backbone.model)).eval()

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        folder = folder or BUNDLED
        config = open_saved(folder, KIND, ChartConfig)
        parser = cls(load_encoder(config.backbone), config)
        parser.model.load_state_dict(load_file(folder / "model.safetensors"))
        return parser

    def save(self, folder: Path) -> None:
        with saving(folder, KIND, self.config) as staged:
            save_file(self.model.state_dict(), staged / "model.safetensors")

    def parse_words(self, sentences: list[list[str]]) -> list[ParsedSentence]:
        def parse(batch: list[list[str]]) -> list[ParsedSentence]:
            return self.decode(batch, self.embed(batch))

        def tokens(words: list[str]) -> int:
            """Sentences with the same number of words differ enough in tokens to make a third of a batch padding."""
            return len(self.backbone.tokenizer.tokenize(" ".join(words), verbose=False)) + 2

        return map_by_length(parse, sentences, tokens, "parsing")

    def tag_words(self, sentences: list[list[str]]) -> list[list[str]]:
        def tag(batch: list[list[str]]) -> list[list[str]]:
            return self._tags(batch, self.encode(self.embed(batch))[0])

        return map_by_length(tag, sentences, len, "tagging")

    def unknown(self, texts: Sequence[str]) -> list[list[Span]]:
        return list(map(unknown_in, split_windows(self.backbone.tokenizer, texts, MAX_WORDS)))

    def embed(self, sentences: list[list[str]]) -> list[Tensor]:
        """Each sentence's frozen vectors [word + 2, input]: its words' mean tokens between the special ones."""
        tokenizer, device = self.backbone.tokenizer, device_of(self.model)
        batch = tokenizer(sentences, is_split_into_words=True, truncation=True)
        groups = []
        for row, words in enumerate(sentences):
            owners = batch.word_ids(row)
            positions: list[list[int]] = [[] for _ in words]
            for position, word in enumerate(owners):
                if word is not None:
                    positions[word].append(position)
            groups.append([[0], *positions, [len(owners) - 1]])
        ids, mask = pad(batch["input_ids"], tokenizer.pad_token_id, device)
        states = self.backbone.model(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        tokens = torch.cat([states[layer] for layer in self.config.settings.layers], dim=2)
        vectors = pooling_weights(groups, ids.shape[1], device) @ tokens
        return [vectors[row, : len(words) + 2] for row, words in enumerate(sentences)]

    def encode(self, vectors: list[Tensor]) -> tuple[Tensor, Tensor]:
        lengths = torch.tensor([len(sentence) for sentence in vectors])
        tag_logits, boundaries = self.model(pad_sequence(vectors, batch_first=True), lengths)
        return tag_logits, boundaries

    def decode(self, sentences: list[list[str]], vectors: list[Tensor]) -> list[ParsedSentence]:
        tag_logits, boundaries = self.encode(vectors)
        trees = []
        for words, tags, states in zip(sentences, self._tags(sentences, tag_logits), boundaries, strict=True):
            size = len(words) + 1
            logits = self.model.span_logits(states[None, :size])[0].cpu()
            spans = tuple(all_spans(len(words)).numpy())
            # The log odds that a span is a constituent of any category, and its likeliest one.
            odds, category = np.zeros((size, size), np.float32), np.zeros((size, size), np.int64)
            odds[spans] = (logits[:, 1:].logsumexp(1) - logits[:, 0]).numpy()
            category[spans] = logits[:, 1:].argmax(1).numpy()
            constituents = [
                Constituent(self.config.categories[category[span]], *span)
                for span in best_tree(odds.clip(min=0))
                if odds[span] > 0 or span == (0, len(words))
            ]
            trees.append(ParsedSentence(words, tags, constituents))
        return trees

    def _tags(self, sentences: list[list[str]], logits: Tensor) -> list[list[str]]:
        return [
            [self.config.tags[tag] for tag in tags[: len(words)]]
            for words, tags in zip(sentences, logits.argmax(2).tolist(), strict=True)
        ]
