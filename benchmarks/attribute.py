"""Leave-one-out over a source's sentences, against Captum's feature ablation of the same model."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from captum.attr import FeatureAblation
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM

from benchmarks.inputs import articles, dialogues
from benchmarks.timing import OURS, Figure, agreement, beside_ours, race
from pellucid import FocusGenerator
from pellucid.focus.examples import FocusExample
from pellucid.focus.tokens import read_source, read_target
from pellucid.models.backbones import SMALL_GENERATOR
from pellucid.models.devices import device_of


def run() -> Iterator[Figure]:
    generator = FocusGenerator.load(SMALL_GENERATOR)
    # Pellucid loads the same weights into faster layers. A peer borrows those, to show how much of the lead is theirs.
    tuned = generator.backbone.model
    stock = AutoModelForSeq2SeqLM.from_pretrained(SMALL_GENERATOR).to(device_of(tuned))
    peers = {"captum": (stock, 1), "captum_batched": (stock, 16), "captum_batched_on_our_layers": (tuned, 16)}
    for work, examples in {"20 dialogues": dialogues(20), "4 articles": articles(4)}.items():
        rivals = {name: partial(_captum, generator, examples, *peer) for name, peer in peers.items()}
        timed = race({OURS: partial(_ours, generator, examples), **rivals})
        for name in peers:
            yield agreement(work, name, np.abs(np.subtract(timed[OURS].output, timed[name].output)).max(), 2e-3)
        yield from beside_ours(work, timed)


def _ours(generator: FocusGenerator, examples: Sequence[FocusExample]) -> list[float]:
    """Attribute one source at a time, as the command does."""
    results = (
        generator.attribute(example.source, example.target, example.sentences, prompt=example.prompt)
        for example in examples
    )
    return [sentence.score for result in results for sentence in sorted(result.sentences, key=lambda span: span.start)]


@torch.no_grad()
def _captum(generator: FocusGenerator, examples: Sequence[FocusExample], model: Any, batch: int) -> list[float]:
    """A feature is a sentence, whose tokens are masked when it is ablated."""
    device, scores = device_of(model), []

    def log_probability(kept: Tensor, ids: Tensor, target: Tensor, members: Tensor) -> Tensor:
        mask = 1 - ((1 - kept)[:, None] @ members)[:, 0].clamp(max=1).long()
        inputs = model.prepare_decoder_input_ids_from_labels(target)
        logits = model(input_ids=ids, attention_mask=mask, decoder_input_ids=inputs, use_cache=False).logits
        return logits.log_softmax(2).gather(2, target[..., None]).sum((1, 2))

    for example in examples:
        source, target = (read(generator.backbone, example, generator.settings) for read in (read_source, read_target))
        members = torch.zeros(1, len(example.sentences), len(source.ids), device=device)
        for row, sentence in zip(members[0], example.sentences, strict=True):
            row[source.positions(sentence)] = 1
        given = (torch.tensor([source.ids], device=device), torch.tensor([target.ids], device=device), members)
        found = FeatureAblation(log_probability).attribute(
            members.new_ones(members.shape[:2]), additional_forward_args=given, perturbations_per_eval=batch
        )
        scores += found[0].tolist()
    return scores
