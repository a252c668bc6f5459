"""Evidence for a classifier that was not built to give any, by really deleting each phrase."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from pellucid.errors import InputError
from pellucid.models.backbones import Backbone, load_sequence_classifier
from pellucid.models.batching import pad
from pellucid.models.devices import device_of
from pellucid.parsing.backends import load_parser
from pellucid.parsing.parser import Parser
from pellucid.selfexplain.deletion.in_windows import measure_in_windows
from pellucid.selfexplain.phrases import is_known, local_phrases, strongest
from pellucid.selfexplain.results import Classification, by_probability
from pellucid.selfexplain.windows import mean_logits, weighted_mean, window_logits
from pellucid.text.spans import best_first
from pellucid.text.subwords import Subwords, require_texts
from pellucid.text.windows import Window, split_windows, unknown_in

MAX_TOKENS = 512
MAX_PHRASE_WORDS = 5


class PostHocClassifier:
    """Labels a text with any Hugging Face classifier, and shows what deleting each phrase does to that label.

    It costs a pass of the model for every word and short phrase.

    Example:
        classifier = PostHocClassifier.load("distilbert/distilbert-base-uncased-finetuned-sst-2-english")
        classifier.classify("A slow start, but a wonderful ending.").phrases[0].probability_without
    """

    def __init__(self, backbone: Backbone) -> None:
        config = backbone.model.config
        if config.num_labels < 2 or config.problem_type in ("regression", "multi_label_classification"):
            raise InputError(f"{backbone.origin} does not choose one of several labels, so it cannot be explained.")
        self.backbone, self.max_tokens = backbone, backbone.window(MAX_TOKENS)
        self.labels = [str(config.id2label[number]) for number in range(config.num_labels)]

    @classmethod
    def load(cls, model: str | Path) -> Self:
        """By name or folder."""
        return cls(load_sequence_classifier(model))

    @cached_property
    def parser(self) -> Parser:
        return load_parser()

    def classify(self, text: str) -> Classification:
        return self.classify_many([text])[0]

    def classify_many(self, texts: Iterable[str]) -> list[Classification]:
        parses = self.parser.parse(require_texts(texts))
        covered = self._windows([parse.text for parse in parses])
        logits = window_logits(self._batch_logits, covered)
        phrases = [
            [
                phrase.moved(window.span.start)
                for window in windows
                for phrase in local_phrases(parse.within(window.span), MAX_PHRASE_WORDS)
                if window.subwords.positions(phrase) and is_known(phrase, window.subwords.unknown)
            ]
            for parse, windows in zip(parses, covered, strict=True)
        ]
        measured = measure_in_windows(self._logits, covered, logits, phrases)
        results = []
        for parse, windows, rows, found in zip(parses, covered, logits, measured, strict=True):
            probabilities = by_probability(self.labels, weighted_mean(rows, windows).softmax(0).tolist())
            label = next(iter(probabilities))
            results.append(
                Classification(
                    text=parse.text,
                    label=label,
                    probability=probabilities[label],
                    probabilities=probabilities,
                    phrases=best_first(strongest(found)),
                    concepts=[],
                    method="post_hoc_deletion",
                    model=self.backbone.origin,
                    unknown=unknown_in(windows),
                    unread=[],
                    windows=len(windows),
                )
            )
        return results

    def _logits(self, texts: Sequence[str]) -> Tensor:
        return mean_logits(self._batch_logits, self._windows(texts))

    def _windows(self, texts: Sequence[str]) -> list[list[Window]]:
        return split_windows(self.backbone.tokenizer, texts, self.max_tokens)

    def _batch_logits(self, batch: Sequence[Subwords]) -> Tensor:
        model, tokenizer = self.backbone.model, self.backbone.tokenizer
        if model.config.pad_token_id is None and len(batch) > 1:  # A GPT finds a text's end by its padding
            return torch.cat([self._batch_logits([text]) for text in batch])
        rows = [text.ids or [tokenizer.eos_token_id] for text in batch]
        step = -1 if tokenizer.padding_side == "left" else 1  # XLNet reads its label off the last position
        ids, mask = pad([row[::step] for row in rows], model.config.pad_token_id or 0, device_of(model))
        if step < 0:
            ids, mask = ids.flip(1), mask.flip(1)
        logits: Tensor = model(input_ids=ids, attention_mask=mask.long()).logits
        return logits
