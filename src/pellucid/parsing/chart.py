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
from pellucid.models.batching import MOST_TOKENS, map_by_length, pad, pooling_weights
from pellucid.models.devices import device_of
from pellucid.models.saving import open_saved, saving
from pellucid.parsing.chart_model import ChartModel, all_spans, best_trees
from pellucid.parsing.parser import MAX_WORDS, Parser
from pellucid.parsing.settings import ChartSettings
from pellucid.text.results import Precision
from pellucid.text.spans import Span
from pellucid.text.trees import Constituent, ParsedSentence
from pellucid.text.windows import split_windows, unknown_in
from pellucid.training.settings import Settings

BUNDLED = Path(__file__).with_name("chart_weights")
KIND = "chart-parser"
SENTENCES_AT_ONCE = 1024
"""Their words' vectors are held together, at 3 kB each."""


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
        self.precision = backbone.precision
        input_size = backbone.model.config.hidden_size * len(config.settings.layers)
        self.model = ChartModel(input_size, len(config.tags), len(config.categories), config.settings)
        self.model.to(device_of(backbone.model)).eval()

    @classmethod
    def load(cls, folder: Path | None = None, precision: Precision = "exact") -> Self:
        folder = folder or BUNDLED
        config = open_saved(folder, KIND, ChartConfig)
        parser = cls(load_encoder(config.backbone).at(precision), config)
        parser.model.load_state_dict(load_file(folder / "model.safetensors"))
        return parser

    def save(self, folder: Path) -> None:
        with saving(folder, KIND, self.config) as staged:
            save_file(self.model.state_dict(), staged / "model.safetensors")

    def parse_words(self, sentences: list[list[str]]) -> list[ParsedSentence]:
        """The encoder reads sentences with about as many tokens together, and the chart those with as many words."""
        trees = []
        for start in range(0, len(sentences), SENTENCES_AT_ONCE):
            block = sentences[start : start + SENTENCES_AT_ONCE]
            ids = self.backbone.tokenizer(list(map(" ".join, block)), verbose=False)["input_ids"]
            vectors = map_by_length(
                lambda batch: self.embed([words for words, _ in batch]),
                list(zip(block, ids, strict=True)),
                lambda sentence: len(sentence[1]),
                "parsing",
            )
            trees += self.decode(block, vectors)
        return trees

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
        embedded = list(zip(sentences, vectors, strict=True))
        return map_by_length(
            self._decode, embedded, lambda sentence: len(sentence[1]), "decoding", MOST_TOKENS, padding=False
        )

    def _decode(self, batch: list[tuple[list[str], Tensor]]) -> list[ParsedSentence]:
        """For sentences that have the same number of words."""
        sentences, length = [words for words, _ in batch], len(batch[0][0])
        tag_logits, boundaries = self.encode([vectors for _, vectors in batch])
        logits, (starts, ends) = self.model.span_logits(boundaries).cpu(), all_spans(length).numpy()
        # The log odds that a span is a constituent of any category, and its likeliest one: [sentence, start, end].
        shape = len(batch), length + 1, length + 1
        odds, categories = np.zeros(shape, np.float32), np.zeros(shape, np.int64)
        odds[:, starts, ends] = (logits[..., 1:].logsumexp(2) - logits[..., 0]).numpy()
        categories[:, starts, ends] = logits.numpy()[..., 1:].argmax(2)
        constituents = [
            [
                Constituent(self.config.categories[categories[row, start, end]], start, end)
                for start, end in spans
                if odds[row, start, end] > 0 or end - start == length
            ]
            for row, spans in enumerate(best_trees(odds.clip(min=0)))
        ]
        return list(map(ParsedSentence, sentences, self._tags(sentences, tag_logits), constituents))

    def _tags(self, sentences: list[list[str]], logits: Tensor) -> list[list[str]]:
        return [
            [self.config.tags[tag] for tag in tags[: len(words)]]
            for words, tags in zip(sentences, logits.argmax(2).tolist(), strict=True)
        ]
