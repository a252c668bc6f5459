"""Leave-one-out attribution (Ji et al. 2022, section 3.1). It also makes the highlights that the vectors learn from."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor

from pellucid.focus.evaluate import read_sentences
from pellucid.focus.examples import FocusExample
from pellucid.focus.generator import Generator
from pellucid.focus.likelihood import target_log_probabilities
from pellucid.focus.memory import Sizes, map_within_budget
from pellucid.focus.parts import Parts, split_into_parts
from pellucid.models.backbones import Backbone
from pellucid.text.spans import ScoredSpan


def leave_one_out(backbone: Backbone, items: Sequence[Parts], memory_mb: float) -> list[Tensor]:
    """log P(y | x) - log P(y | x with the sentence's tokens replaced by padding) [1 + claim, sentence]."""

    def without(item: Parts, sentence: Tensor) -> Parts:
        source = torch.tensor(item.source).masked_fill(sentence.bool(), backbone.tokenizer.pad_token_id)
        return replace(item, source=tuple(source.tolist()))

    def score(batch: list[Parts]) -> list[Tensor]:
        rows = target_log_probabilities(backbone, batch).cpu()
        return [row[: len(item.target)] for row, item in zip(rows, batch, strict=True)]

    variants = [[item, *(without(item, sentence) for sentence in item.sentences)] for item in items]
    # One pass for each distinct source and target, with the targets of one source side by side to share its encoding.
    distinct = {(variant.source, variant.target): variant for row in variants for variant in row}
    keys = sorted(distinct)
    cost = partial(Sizes.of(backbone.model).row_bytes, every_layer=False)
    rows = map_within_budget(score, [distinct[key] for key in keys], cost, memory_mb, "leave-one-out")
    scored = dict(zip(keys, rows, strict=True))
    # Each table is [1 + sentence, target token].
    tables = (torch.stack([scored[variant.source, variant.target] for variant in row]) for row in variants)
    return [item.claims @ (table[0] - table[1:]).T for item, table in zip(items, tables, strict=True)]


def score_for_highlights(generator: Generator, examples: Sequence[FocusExample]) -> list[list[ScoredSpan]]:
    """Each example's sentences that are within the window, scored for its whole target."""
    items = split_into_parts(generator.backbone, examples, generator.settings)
    scored = []
    for example, table in zip(examples, leave_one_out(generator.backbone, items, generator.memory_mb), strict=True):
        rows = zip(example.sentences, table[0].tolist(), read_sentences(generator, example), strict=True)
        scored.append([sentence.scored(score) for sentence, score, read in rows if read])
    return scored
