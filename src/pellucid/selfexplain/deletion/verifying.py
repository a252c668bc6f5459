"""Checking the phrases that will be shown against real deletion."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pellucid.selfexplain.phrases import strongest, without_overlaps
from pellucid.selfexplain.results import Phrase
from pellucid.text.spans import best_first

Measure = Callable[[Sequence[Sequence[Phrase]]], list[list[Phrase]]]
"""A function that really deletes the given phrases of each text, and returns them with their measured scores."""


def verify_predictions(measure: Measure, phrases: Sequence[list[Phrase]], count: int) -> list[list[Phrase]]:
    """Replace predicted scores by measured ones, until each text's `count` strongest phrases are all measured.

    A phrase that proves weaker than predicted gives up its place, and the one that takes it is measured in turn.
    """
    current = list(phrases)
    while any(due := [[p for p in strongest(ranking)[:count] if p.probability_without is None] for ranking in current]):
        measured = measure(due)
        current = [_swap(ranking, old, new) for ranking, old, new in zip(current, due, measured, strict=True)]
    return current


def verify_ranks(measure: Measure, phrases: Sequence[list[Phrase]], count: int) -> list[list[Phrase]]:
    """Measure each text's first `count` phrases, but keep their scores, which are not in the unit of a deletion."""
    due = [without_overlaps(best_first(ranking))[:count] for ranking in phrases]
    measured = measure(due)
    return [
        _swap(ranking, old, [replace(after, score=before.score) for before, after in zip(old, new, strict=True)])
        for ranking, old, new in zip(phrases, due, measured, strict=True)
    ]


def _swap(phrases: list[Phrase], old: list[Phrase], new: list[Phrase]) -> list[Phrase]:
    changes = dict(zip(old, new, strict=True))
    return [changes.get(phrase, phrase) for phrase in phrases]
