"""A generator on highlighted examples: how likely it finds their targets, and what it writes."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pellucid.focus.examples import FocusExample
from pellucid.focus.generation import generate
from pellucid.focus.generator import Generator
from pellucid.focus.likelihood import target_log_probabilities
from pellucid.focus.memory import Sizes, map_within_budget
from pellucid.focus.steering import UNSTEERED, Steerer
from pellucid.focus.tokens import Tokenised, read_source, tokenise


def surprisals(
    generator: Generator, examples: Sequence[FocusExample], steerer: Steerer = UNSTEERED
) -> NDArray[np.float64]:
    """Each target's negative log probability and its number of tokens [example, 2]."""

    def score(batch: list[Tokenised]) -> list[tuple[float, int]]:
        totals = target_log_probabilities(generator.backbone, batch, steerer).sum(1).tolist()
        return [(-total, len(item.target)) for total, item in zip(totals, batch, strict=True)]

    items = tokenise(generator.backbone, examples, generator.settings)
    cost = partial(Sizes.of(generator.backbone.model).row_bytes, every_layer=False)
    return np.array(map_within_budget(score, items, cost, generator.memory_mb, "scoring"), dtype=np.float64)


def outputs(generator: Generator, examples: Sequence[FocusExample], steerer: Steerer = UNSTEERED) -> list[str]:
    return generate(generator.backbone, examples, steerer, generator.settings, generator.memory_mb)


def read_sentences(generator: Generator, example: FocusExample) -> list[bool]:
    """Whether each sentence begins within the window."""
    subwords = read_source(generator.backbone, example, generator.settings)
    return [bool(subwords.positions(sentence)) for sentence in example.sentences]
