"""The four ways to score a source's sentences for a target (Ji et al. 2022, section 3.1).

Each scores the whole target and each of its claims, or sentences, from the same forward passes.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import torch
from torch import Tensor

from pellucid.focus.examples import FocusExample
from pellucid.focus.likelihood import encoded, target_log_probabilities, teacher_force
from pellucid.focus.memory import Sizes, map_within_budget
from pellucid.focus.settings import AttributionMethod, FocusSettings
from pellucid.focus.steering import UNSTEERED
from pellucid.focus.tokens import Tokenised, read_source, read_target, token_flags, tokenise
from pellucid.text.sentences import split_sentences
from pellucid.training.backbones import Backbone
from pellucid.training.batching import pad
from pellucid.training.devices import device_of


@dataclass(frozen=True)
class _Parts(Tokenised):
    sentences: Tensor
    """Which tokens each sentence of the source holds [sentence, source token]."""
    claims: Tensor
    """Likewise for the whole target, and then for each of its sentences [1 + claim, target token]."""


def sentence_scores(
    backbone: Backbone,
    examples: Sequence[FocusExample],
    method: AttributionMethod,
    settings: FocusSettings,
    memory_mb: float,
) -> list[Tensor]:
    """For each example [1 + claim, sentence]. A sentence or claim that lies wholly past its window scores 0."""
    items, unmarked = [], [replace(example, highlights=[]) for example in examples]
    for example, item in zip(examples, tokenise(backbone, unmarked, settings), strict=True):
        source, target = read_source(backbone, example, settings), read_target(backbone, example, settings)
        sentences = [token_flags(source, [sentence]) for sentence in example.sentences]
        claims = [(True,) * len(target.ids), *(token_flags(target, [own]) for own in split_sentences(example.target))]
        members = torch.tensor(sentences).reshape(len(sentences), len(source.ids)).float()
        items.append(_Parts(**vars(item), sentences=members, claims=torch.tensor(claims).float()))
    if method == "loo":
        return _leave_one_out(backbone, items, memory_mb)
    score = partial(_attention, backbone) if method == "attention" else partial(_gradients, backbone, method)
    cost = partial(Sizes.of(backbone.model).row_bytes, every_layer=True)
    return map_within_budget(score, items, cost, memory_mb, method)


def _leave_one_out(backbone: Backbone, items: Sequence[_Parts], memory_mb: float) -> list[Tensor]:
    """log P(y | x) - log P(y | x with the sentence's tokens replaced by padding)."""

    def without(item: _Parts, sentence: Tensor) -> _Parts:
        source = torch.tensor(item.source).masked_fill(sentence.bool(), backbone.tokenizer.pad_token_id)
        return replace(item, source=tuple(source.tolist()))

    def score(batch: list[_Parts]) -> list[Tensor]:
        rows = target_log_probabilities(backbone, batch).cpu()
        return [row[: len(item.target)] for row, item in zip(rows, batch, strict=True)]

    variants = [[item, *(without(item, sentence) for sentence in item.sentences)] for item in items]
    # One pass for each distinct source and target, with the targets of one source side by side to share its encoding.
    distinct = {(own.source, own.target): own for row in variants for own in row}
    keys = sorted(distinct)
    cost = partial(Sizes.of(backbone.model).row_bytes, every_layer=False)
    rows = map_within_budget(score, [distinct[key] for key in keys], cost, memory_mb, "leave-one-out")
    scored = dict(zip(keys, rows, strict=True))
    tables = (
        torch.stack([scored[own.source, own.target] for own in row]) for row in variants
    )  # [1 + sentence, target]
    return [item.claims @ (table[0] - table[1:]).T for item, table in zip(items, tables, strict=True)]


def _attention(backbone: Backbone, batch: list[_Parts]) -> list[Tensor]:
    """Cross-attention on the sentence, summed over target tokens, heads and layers."""
    with _eager(backbone.model.get_decoder()), encoded(backbone, batch, UNSTEERED) as source:
        layers = teacher_force(backbone, batch, **source, output_attentions=True)[1].cross_attentions
    weights = torch.stack([layer.sum(1) for layer in layers]).sum(0).cpu()  # [batch, target, source]
    return [
        item.claims @ own[: len(item.target), : len(item.source)] @ item.sentences.T
        for item, own in zip(batch, weights, strict=True)
    ]


@torch.enable_grad()
def _gradients(backbone: Backbone, method: AttributionMethod, batch: list[_Parts]) -> list[Tensor]:
    """Over the sentence's tokens, the sum of the norms of ∇ log P at their embeddings, or of its products with them."""
    device = device_of(backbone.model)
    ids, mask = pad([item.source for item in batch], backbone.tokenizer.pad_token_id, device)
    embeddings, states = _encode_from_embeddings(backbone.model.get_encoder(), ids, mask.long())
    log_probabilities = teacher_force(backbone, batch, encoder_outputs=states, attention_mask=mask.long())[0]
    claims = torch.zeros(max(len(item.claims) for item in batch), *log_probabilities.shape)
    for row, item in enumerate(batch):
        claims[: len(item.claims), row, : len(item.target)] = item.claims
    passes = []
    for claim in claims.to(device):
        (gradient,) = torch.autograd.grad(log_probabilities, embeddings, claim, retain_graph=True)
        passes.append(gradient.norm(dim=2) if method == "gradient_norm" else (gradient * embeddings.detach()).sum(2))
    tokens = torch.stack(passes, dim=1).cpu()  # [batch, 1 + claim, source]
    return [
        own[: len(item.claims), : len(item.source)] @ item.sentences.T for item, own in zip(batch, tokens, strict=True)
    ]


def _encode_from_embeddings(encoder: Any, ids: Tensor, mask: Tensor) -> tuple[Tensor, Any]:
    """The embeddings as a leaf of the graph, and the encoder's output. `inputs_embeds` would skip Pegasus's scaling."""
    leaves: list[Tensor] = []

    def as_leaf(_: object, __: object, output: Tensor) -> Tensor:
        leaves.append(output.detach().requires_grad_())
        return leaves[-1]

    with encoder.get_input_embeddings().register_forward_hook(as_leaf):
        states = encoder(input_ids=ids, attention_mask=mask)
    return leaves[0], states


@contextmanager
def _eager(decoder: Any) -> Iterator[None]:
    """Fused attention never forms its weights."""
    before = decoder.config._attn_implementation
    decoder.set_attn_implementation("eager")
    try:
        yield
    finally:
        decoder.set_attn_implementation(before)
