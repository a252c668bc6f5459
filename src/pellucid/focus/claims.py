"""Whether a claim has a source at all. Some sentence always scores best, even for a claim that the model made up."""

import math
from collections.abc import Sequence

from pellucid.errors import InputError
from pellucid.focus.results import Status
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


def require_room(claims: int, sentences: Sequence[Span]) -> None:
    """Each claim lists every sentence, with its text and about 60 characters of offsets and score."""
    megabytes = claims * sum(len(sentence.text) + 60 for sentence in sentences) / 1e6
    if megabytes > MAX_RESULT_MB:
        raise InputError(
            f"{claims:,} claims, each with {len(sentences):,} scored sentences, would be a result of {megabytes:.0f} "
            f"MB, and the limit is {MAX_RESULT_MB}. Split the target or the source."
        )
