"""The four ways to score a source's sentences for a target (Ji et al. 2022, section 3.1).

Each scores the whole target and each of its claims, or sentences, from the same forward passes.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pellucid.errors import InputError, require_choice
from pellucid.focus.evaluate import read_sentences
from pellucid.focus.examples import FocusExample
from pellucid.focus.generator import Generator
from pellucid.focus.leave_one_out import leave_one_out
from pellucid.focus.likelihood import encoded, teacher_force
from pellucid.focus.memory import Sizes, map_within_budget
from pellucid.focus.parts import Parts, split_into_parts
from pellucid.focus.settings import FocusSettings
from pellucid.focus.steering import UNSTEERED
from pellucid.models.backbones import Backbone
from pellucid.models.batching import pad
from pellucid.models.devices import device_of

AttributionMethod = Literal["loo", "cached_loo", "attention", "gradient_norm", "gradient_x_input"]


def sentence_scores(
    backbone: Backbone,
    examples: Sequence[FocusExample],
    method: AttributionMethod,
    settings: FocusSettings,
    memory_mb: float,
) -> list[Tensor]:
    """Return each example's scores [1 + claim, sentence]. Past the window, a sentence is 0 and a claim has no row."""
    require_choice(method, AttributionMethod, "method")
    items = split_into_parts(backbone, examples, settings)
    match method:
        case "loo":
            return leave_one_out(backbone, items, memory_mb)
        case "attention":
            score = partial(_attention, backbone)
        case "gradient_norm":
            score = partial(_gradients, backbone, lambda gradient, _: gradient.norm(dim=2))
        case "gradient_x_input":
            score = partial(_gradients, backbone, lambda gradient, embeddings: (gradient * embeddings).sum(2))
        case "cached_loo":
            raise InputError("cached_loo is for chat models. An encoder-decoder's default is loo.")
        case _:
            raise InputError(f"The attribution method {method!r} has a name, but `sentence_scores` has no case for it.")
    cost = partial(Sizes.of(backbone.model).row_bytes, every_layer=True)
    return map_within_budget(score, items, cost, memory_mb, method)


def attributions(
    generator: Generator, examples: Sequence[FocusExample], method: AttributionMethod
) -> list[NDArray[np.float64]]:
    """Each sentence's score for the whole target. One that was cut off gets -inf, so that it is never chosen."""
    scores = sentence_scores(generator.backbone, examples, method, generator.settings, generator.memory_mb)
    return [
        np.where(read_sentences(generator, example), table[0].double().numpy(), -np.inf)
        for example, table in zip(examples, scores, strict=True)
    ]


def _attention(backbone: Backbone, batch: list[Parts]) -> list[Tensor]:
    """Cross-attention on the sentence, summed over target tokens, heads and layers."""
    with _eager(backbone.model.get_decoder()), encoded(backbone, batch, UNSTEERED) as source:
        layers = teacher_force(backbone, batch, **source, output_attentions=True)[1].cross_attentions
    weights = torch.stack([layer.sum(1) for layer in layers]).sum(0).float().cpu()  # [batch, target, source]
    return [
        item.claims @ attention[: len(item.target), : len(item.source)] @ item.sentences.T
        for item, attention in zip(batch, weights, strict=True)
    ]


@torch.enable_grad()
def _gradients(backbone: Backbone, per_token: Callable[[Tensor, Tensor], Tensor], batch: list[Parts]) -> list[Tensor]:
    """The sum over a sentence's tokens of `per_token`, which is given ∇ log P at the embeddings, and the embeddings."""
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
        passes.append(per_token(gradient, embeddings.detach()))
    tokens = torch.stack(passes, dim=1).float().cpu()  # [batch, 1 + claim, source]
    return [
        token_scores[: len(item.claims), : len(item.source)] @ item.sentences.T
        for item, token_scores in zip(batch, tokens, strict=True)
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
    """Use eager attention within the block, because fused attention does not return its weights."""
    before = decoder.config._attn_implementation
    decoder.set_attn_implementation("eager")
    try:
        yield
    finally:
        decoder.set_attn_implementation(before)
