"""What an answer's claims lose without parts of the source: really deleted, or only hidden from the answer."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from pellucid.display.progress import track
from pellucid.focus.chat.attention import HIDDEN
from pellucid.focus.chat.decoder import Decoder
from pellucid.focus.chat.prompts import Prompt, build_prompt, without
from pellucid.focus.examples import FocusExample
from pellucid.focus.parts import read_claims
from pellucid.focus.settings import FocusSettings
from pellucid.focus.tokens import token_flags
from pellucid.models.backbones import Backbone
from pellucid.text.spans import Span

Group = frozenset[Span]
"""Spans that go together."""


class Ablation:
    """Every table is [1 + claim, group], in nats: the whole answer, and then each of its sentences."""

    def __init__(
        self, backbone: Backbone, decoder: Decoder, example: FocusExample, settings: FocusSettings, memory_mb: float
    ) -> None:
        """The example's source must fit the window, or a deletion would let more of it in."""
        self.backbone, self.decoder, self.example, self.settings = backbone, decoder, example, settings
        self.prompt: Prompt = build_prompt(backbone, example, settings)
        self.cache = decoder.read(self.prompt.source.ids)
        answer = self.prompt.answer
        claims = [token_flags(answer, [claim]) for claim in read_claims(example.target, answer)]
        self.claims = torch.tensor([[True] * len(answer.ids), *claims], device=decoder.device).float()
        self._rows_at_once = max(int(memory_mb * 1e6 / self._row_bytes()), 1)
        self._hidden: dict[Group, Tensor] = {}
        self._deleted: dict[Group, Tensor] = {}

    def flags(self, groups: Iterable[Iterable[Span]]) -> Tensor:
        """[group, source token], as ones and zeros."""
        rows = [token_flags(self.prompt.source, list(group)) for group in groups]
        return torch.tensor(rows, device=self.decoder.device).reshape(len(rows), len(self.cache.ids)).float()

    @torch.no_grad()
    def hidden(self, groups: Sequence[Group]) -> Tensor:
        """An estimate, since later sentences have still seen the group. It costs the question's and answer's tokens."""
        new = [group for group in dict.fromkeys([frozenset(), *groups]) if group not in self._hidden]
        for start in track(range(0, len(new), self._rows_at_once), "hiding"):
            batch = new[start : start + self._rows_at_once]
            self._hidden.update(zip(batch, self._totals(HIDDEN * self.flags(batch)).cpu(), strict=True))
        return self._falls(self._hidden, groups)

    @torch.no_grad()
    def deleted(self, groups: Sequence[Group]) -> Tensor:
        """Exact. All that comes before a group is unchanged, so only the rest is read again."""
        new = [group for group in dict.fromkeys([frozenset(), *groups]) if group not in self._deleted]
        for group in track(new, "leave-one-out"):
            example = without(self.example, list(group)) if group else self.example
            prompt = build_prompt(self.backbone, example, self.settings)
            context = self.decoder.context(self.decoder.read_after(self.cache, prompt.source.ids))
            tokens = self.decoder.log_probabilities(context, prompt.question, [prompt.answer.ids])
            self._deleted[group] = (self.claims @ tokens[0]).cpu()
        return self._falls(self._deleted, groups)

    @torch.enable_grad()
    def slopes(self, spans: Sequence[Span], faintness: float = 0) -> Tensor:
        """How each claim's log probability grows with a bias on each span's logits: the first-order fall without it.

        All the spans first get a bias of minus `faintness`. Where the source is faint, every copy of a fact helps.
        """
        flags = self.flags([span] for span in spans)
        bias = (-faintness * flags.amax(0, keepdim=True)).requires_grad_()
        whole, *claims = self._totals(bias)[0]
        if not faintness:
            self._hidden[frozenset()] = torch.stack([whole, *claims]).detach().cpu()
        tokens = [torch.autograd.grad(claim, bias, retain_graph=True)[0][0] for claim in claims or [whole]]
        return (torch.stack([torch.stack(tokens).sum(0), *tokens[: len(claims)]]) @ flags.T).cpu()

    @torch.no_grad()
    def attention(self, spans: Sequence[Span]) -> Tensor:
        """On each span's tokens, summed over the claim's tokens, the heads and the layers."""
        layers: list[Tensor] = []

        def record(logits: Tensor) -> Tensor:
            layers.append(self.claims @ logits[0, :, -self.claims.shape[1] :].softmax(2).sum(0).float())
            return logits

        context = self.decoder.context(self.cache)
        context.adjust = record
        self.decoder.log_probabilities(context, self.prompt.question, [self.prompt.answer.ids])
        weights = torch.stack(layers).sum(0)[:, : len(self.cache.ids)]
        return (weights @ self.flags([span] for span in spans).T).cpu()

    def log_probabilities(self) -> list[float]:
        """Each claim's, with the whole source."""
        self.hidden([])
        values: list[float] = self._hidden[frozenset()][1:].tolist()
        return values

    def _totals(self, bias: Tensor) -> Tensor:
        """Log probabilities [row, 1 + claim], under each row's bias on the source's tokens."""
        context = self.decoder.context(self.cache)
        context.bias = bias
        answers = [self.prompt.answer.ids] * len(bias)
        return self.decoder.log_probabilities(context, self.prompt.question, answers) @ self.claims.T

    def _falls(self, totals: dict[Group, Tensor], groups: Sequence[Group]) -> Tensor:
        whole = totals[frozenset()]
        return torch.stack([whole, *(whole - totals[group] for group in groups)], dim=1)[:, 1:]

    def _row_bytes(self) -> int:
        """A generous estimate: a layer's copy of the cache, its attention, and the answer's logits twice."""
        keys, _ = next(iter(self.cache.layers.values()))
        new, config = len(self.prompt.question) + self.claims.shape[1], self.backbone.model.config.get_text_config()
        attention = config.num_attention_heads * new * (len(self.cache.ids) + new)
        return int(4 * (2 * keys.numel() + attention + 2 * self.claims.shape[1] * config.vocab_size))
