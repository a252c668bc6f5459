"""The adapter for chat models, and for other models that only decode."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import torch

from pellucid.errors import InputError
from pellucid.focus.chat.ablation import Ablation
from pellucid.focus.chat.attention import Context
from pellucid.focus.chat.cached_loo import cached_leave_one_out
from pellucid.focus.chat.decoder import Decoder
from pellucid.focus.chat.prompts import build_prompt
from pellucid.focus.chat.steering import Highlighted
from pellucid.focus.examples import FocusExample
from pellucid.focus.generator import Generator
from pellucid.focus.scores import Scores
from pellucid.focus.settings import SteeringMethod
from pellucid.focus.tokens import token_flags
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords

Row = tuple[Sequence[Span], float]
"""Highlights, and a strength."""


class ChatModel:
    default_method: Final = "cached_loo"

    def __init__(self, generator: Generator) -> None:
        self.generator, self.decoder = generator, Decoder(generator.backbone)

    def read(self, example: FocusExample) -> tuple[Subwords, Subwords]:
        prompt = build_prompt(self.generator.backbone, example, self.generator.settings)
        return prompt.source, prompt.answer

    def write(self, example: FocusExample, method: SteeringMethod | None = None, strength: float = 1) -> str:
        return self.write_each(example, method, [(example.highlights, strength)], until_loop=method is not None)[0]

    @torch.no_grad()
    def write_each(
        self, example: FocusExample, method: SteeringMethod | None, rows: Sequence[Row], *, until_loop: bool = False
    ) -> list[str]:
        """Several outputs for one source take little longer than one."""
        source = self.highlighted(example, rows)
        questions, length = [source.prompt.question] * len(rows), self.generator.settings.max_target_tokens
        return self.decoder.write(
            self.steered(source, method), questions, length, source=source.cache.ids, until_loop=until_loop
        )

    def highlighted(self, example: FocusExample, rows: Sequence[Row]) -> Highlighted:
        prompt = build_prompt(self.generator.backbone, replace(example, target=""), self.generator.settings)
        flags = torch.tensor([token_flags(prompt.source, spans) for spans, _ in rows], device=self.decoder.device)
        strengths = torch.tensor([float(strength) for _, strength in rows], device=self.decoder.device)
        return Highlighted(self.decoder, prompt, self.decoder.read(prompt.source.ids), flags, strengths)

    def steered(self, source: Highlighted, method: SteeringMethod | None) -> Context:
        match method:
            case "focus_vectors":
                return source.with_vectors(self.generator.trained_vectors())
            case "adaptive_offset":
                return source.with_adaptive_offsets()
            case "attention_offset":
                return source.with_offsets(self.generator.attention_offset * source.strength[:, None])
            case "padding":
                return source.with_rest_hidden()
        return self.decoder.context(source.cache)

    def ablation(self, example: FocusExample) -> Ablation:
        """Of as much of the source as is read."""
        model = self.generator
        for unread in self.read(example)[0].unread:
            example = replace(example, source=example.source[: unread.start].rstrip())
        return Ablation(model.backbone, self.decoder, example, model.settings, model.memory_mb)

    def attribute(self, example: FocusExample, passages: Sequence[Span], method: str, verify: int) -> Scores:
        if method not in ("cached_loo", "loo", "attention"):
            raise InputError(f"{method} is for encoder-decoders. Choose from: cached_loo, loo, attention.")
        spans, count = [*example.sentences, *passages], len(example.sentences)
        if not example.target:
            return Scores(torch.zeros(1, count), torch.zeros(1, len(passages)), [], [])
        ablation = self.ablation(example)
        if method == "cached_loo" and count and len(ablation.claims) > 1:
            return cached_leave_one_out(ablation, example.sentences, passages, verify)
        singly = [frozenset([span]) for span in spans]
        if method == "attention":
            table = ablation.attention(spans)
            best = [singly[place] for place in table[1:, :count].argmax(1).tolist()] if count else []
            falls = ablation.deleted(best)[1:].diagonal()
        else:
            table = ablation.deleted(singly) if method == "loo" else ablation.hidden(singly)
            falls = table[1:, :count].amax(1) if count else table[1:, :0]
        totals = ablation.log_probabilities()
        return Scores(table[:, :count], table[:, count:], totals, falls.tolist() if count else [0.0] * len(totals))
