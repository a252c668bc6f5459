"""Whether a claim has a source at all. Some sentence always scores best, even for a claim that the model made up."""

import math
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from pellucid.errors import InputError
from pellucid.focus.examples import FocusExample
from pellucid.focus.leave_one_out import leave_one_out
from pellucid.focus.likelihood import target_log_probabilities
from pellucid.focus.parts import split_into_parts
from pellucid.focus.results import Status
from pellucid.focus.settings import FocusSettings
from pellucid.models.backbones import Backbone
from pellucid.text.spans import Span

MIN_FALL = 3.0
"""In a claim's log odds, without its best sentence. `python -m benchmarks no_source` chooses it on dev data."""
MAX_RESULT_MB = 10


def fall_in_log_odds(log_probability: float, fall: float) -> float:
    """From the fall in a claim's log probability.

    For a long claim the two are the same. A short answer that the model is sure of has little probability to lose.
    """

    def log_odds(value: float) -> float:
        return value - math.log(max(-math.expm1(value), 1e-3))

    return log_odds(log_probability) - log_odds(log_probability - fall)


def status_of(log_probability: float, fall: float) -> Status:
    return "traced" if fall_in_log_odds(log_probability, fall) >= MIN_FALL else "no_source"


@torch.no_grad()
def claim_log_probabilities(backbone: Backbone, example: FocusExample, settings: FocusSettings) -> list[float]:
    (item,) = split_into_parts(backbone, [replace(example, sentences=[])], settings)
    values: list[float] = (item.claims[1:] @ target_log_probabilities(backbone, [item])[0].cpu()).tolist()
    return values


def falls_without_best(
    backbone: Backbone, example: FocusExample, scores: Tensor, settings: FocusSettings, memory_mb: float
) -> list[float]:
    """Really delete each claim's best sentence, for `scores` [claim, sentence] that are in another unit than nats."""
    best = scores.argmax(1).tolist()
    chosen = sorted(set(best))
    example = replace(example, sentences=[example.sentences[place] for place in chosen])
    (table,) = leave_one_out(backbone, split_into_parts(backbone, [example], settings), memory_mb)
    return [float(table[1 + claim, chosen.index(place)]) for claim, place in enumerate(best)]


def require_room(claims: int, sentences: Sequence[Span]) -> None:
    """Each claim lists every sentence, with its text and about 60 characters of offsets and score."""
    megabytes = claims * sum(len(sentence.text) + 60 for sentence in sentences) / 1e6
    if megabytes > MAX_RESULT_MB:
        raise InputError(
            f"{claims:,} claims, each with {len(sentences):,} scored sentences, would be a result of {megabytes:.0f} "
            f"MB, and the limit is {MAX_RESULT_MB}. Split the target or the source."
        )
