"""A generator on highlighted examples: how well it attributes, and how well it follows."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pellucid.focus.api import FocusGenerator
from pellucid.focus.attribution import sentence_scores
from pellucid.focus.examples import FocusExample
from pellucid.focus.generation import generate
from pellucid.focus.likelihood import target_log_probabilities
from pellucid.focus.memory import Sizes, map_within_budget
from pellucid.focus.settings import AttributionMethod
from pellucid.focus.steering import UNSTEERED, Steerer
from pellucid.focus.tokens import Tokenised, read_source, tokenise


def surprisals(
    generator: FocusGenerator, examples: Sequence[FocusExample], steerer: Steerer = UNSTEERED
) -> NDArray[np.float64]:
    """Each target's negative log probability and its number of tokens [example, 2]."""

    def score(batch: list[Tokenised]) -> list[tuple[float, int]]:
        totals = target_log_probabilities(generator.backbone, batch, steerer).sum(1).tolist()
        return [(-total, len(item.target)) for total, item in zip(totals, batch, strict=True)]

    items = tokenise(generator.backbone, examples, generator.settings)
    cost = partial(Sizes.of(generator.backbone.model).row_bytes, every_layer=False)
    return np.array(map_within_budget(score, items, cost, generator.memory_mb, "scoring"), dtype=np.float64)


def outputs(generator: FocusGenerator, examples: Sequence[FocusExample], steerer: Steerer = UNSTEERED) -> list[str]:
    return generate(generator.backbone, examples, steerer, generator.settings, generator.memory_mb)


def read_sentences(generator: FocusGenerator, example: FocusExample) -> list[bool]:
    """Whether each sentence begins within the window."""
    subwords = read_source(generator.backbone, example, generator.settings)
    return [bool(subwords.positions(sentence)) for sentence in example.sentences]


def attributions(
    generator: FocusGenerator, examples: Sequence[FocusExample], method: AttributionMethod
) -> list[NDArray[np.float64]]:
    """Each sentence's score for the whole target. One that was cut off gets -inf, so that it is never chosen."""
    scores = sentence_scores(generator.backbone, examples, method, generator.settings, generator.memory_mb)
    return [
        np.where(read_sentences(generator, example), own[0].double().numpy(), -np.inf)
        for example, own in zip(examples, scores, strict=True)
    ]
