"""The adapter for encoder-decoders, such as T5 and BART."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from pellucid.focus.adaptive import adaptive_offsets
from pellucid.focus.attribution import AttributionMethod, sentence_scores
from pellucid.focus.examples import FocusExample
from pellucid.focus.generation import generate
from pellucid.focus.generator import Generator
from pellucid.focus.likelihood import target_log_probabilities
from pellucid.focus.looping import before_the_loop
from pellucid.focus.parts import split_into_parts
from pellucid.focus.scores import Scores
from pellucid.focus.settings import FocusSettings, SteeringMethod
from pellucid.focus.steering import UNSTEERED, AttentionOffset, Padding, Steerer, Vectors
from pellucid.focus.tokens import read_source, read_target
from pellucid.text.spans import Span, merged
from pellucid.text.subwords import Subwords

OPENING_TOKENS = 8
"""The highlight's share of attention is measured while the model writes this many, unsteered."""


@dataclass(frozen=True)
class EncoderDecoder:
    generator: Generator
    default_method: AttributionMethod = "loo"

    @property
    def _whole_target(self) -> FocusSettings:
        """`max_target_tokens` bounds what is written. A target that is given is read as far as the model can."""
        settings, window = self.generator.settings, self.generator.backbone.conventions.window("decoder")
        return settings.model_copy(update={"max_target_tokens": max(settings.max_target_tokens, window)})

    def read(self, example: FocusExample) -> tuple[Subwords, Subwords]:
        backbone, settings = self.generator.backbone, self._whole_target
        return read_source(backbone, example, settings), read_target(backbone, example, settings)

    def write(self, example: FocusExample, method: SteeringMethod | None = None, strength: float = 1) -> str:
        model, steerer = self.generator, self._steerer(example, method, strength)
        (output,) = generate(model.backbone, [example], steerer, model.settings, model.memory_mb)
        return before_the_loop(output) if method == "adaptive_offset" else output

    def attribute(
        self, example: FocusExample, passages: Sequence[Span], method: AttributionMethod, verify: int
    ) -> Scores:
        """There is nothing to `verify`: leave-one-out is exact, and the other methods estimate no fall."""
        count = len(example.sentences)
        table = self._scores(example, [*example.sentences, *passages], method)
        sentences, claims = table[:, :count], range(1, len(table))
        falls = [0.0] * len(claims)
        if count and claims:
            best = [example.sentences[place] for place in sentences[1:].argmax(1).tolist()]
            tried = example.sentences if method == "loo" else list(dict.fromkeys(best))
            nats = sentences if method == "loo" else self._scores(example, tried, "loo")
            falls = [float(nats[claim, tried.index(span)]) for claim, span in zip(claims, best, strict=True)]
        (item,) = split_into_parts(self.generator.backbone, [replace(example, sentences=[])], self._whole_target)
        with torch.no_grad():
            totals = item.claims[1:] @ target_log_probabilities(self.generator.backbone, [item])[0].cpu()
        return Scores(sentences, table[:, count:], totals.tolist(), falls)

    def _scores(self, example: FocusExample, spans: list[Span], method: AttributionMethod) -> Tensor:
        model, example = self.generator, replace(example, sentences=spans)
        return sentence_scores(model.backbone, [example], method, self._whole_target, model.memory_mb)[0]

    def _steerer(self, example: FocusExample, method: SteeringMethod | None, strength: float) -> Steerer:
        match method:
            case "focus_vectors":
                return Vectors(self.generator.trained_vectors(), strength)
            case "adaptive_offset":
                return AttentionOffset(*adaptive_offsets(self._share(example), strength))
            case "attention_offset":
                return AttentionOffset(strength * self.generator.attention_offset)
            case "padding":
                return Padding()
        return UNSTEERED

    def _share(self, example: FocusExample) -> float:
        model = self.generator
        briefly = model.settings.model_copy(update={"max_target_tokens": OPENING_TOKENS, "beams": 1})
        (opening,) = generate(model.backbone, [example], UNSTEERED, briefly, model.memory_mb)
        spans = [Span.of(example.source, 0, len(example.source)), *merged(example.source, example.highlights)]
        whole, *parts = self._scores(replace(example, target=opening or "."), spans, "attention")[0].tolist()
        return float(sum(parts) / whole)
