"""Whether a claim has a source at all. Some sentence always scores best, even for a claim that the model made up."""

from collections.abc import Sequence
from dataclasses import replace

from torch import Tensor

from pellucid.errors import InputError
from pellucid.focus.examples import FocusExample
from pellucid.focus.leave_one_out import leave_one_out
from pellucid.focus.parts import split_into_parts
from pellucid.focus.results import Status
from pellucid.focus.settings import FocusSettings
from pellucid.models.backbones import Backbone
from pellucid.text.spans import Span

MIN_NATS = 3.0
"""What deleting its best sentence must cost a claim. `python -m benchmarks no_source` chooses it on dev data."""
MAX_RESULT_MB = 10


def status_of(fall: float) -> Status:
    """From the fall in the claim's log probability without its best sentence."""
    return "traced" if fall >= MIN_NATS else "no_source"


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
