"""Checking the phrases that will be shown against real deletion."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pellucid.selfexplain.phrases import strongest, without_overlaps
from pellucid.selfexplain.results import Phrase, to_show
from pellucid.text.spans import best_first

Measure = Callable[[Sequence[Sequence[Phrase]]], list[list[Phrase]]]
"""A function that really deletes the given phrases of each text, and returns them with their measured scores."""

MOST_DELETIONS = 20
"""How many phrases of a text may be deleted to check estimates, unless more were asked for. Each costs a pass."""


def verify_predictions(measure: Measure, phrases: Sequence[list[Phrase]], counts: Sequence[int]) -> list[list[Phrase]]:
    """Replace predicted scores by measured ones, until each text's count of strongest phrases are all measured.

    A phrase that proves weaker than predicted gives up its place, and the one that takes it is measured in turn.
    """
    current = list(phrases)
    while any(due := list(map(_unchecked, current, counts))):
        current = list(map(_swap, current, due, measure(due)))
    return current


def verify_within_limit(measure: Measure, phrases: Sequence[list[Phrase]], counts: Sequence[int]) -> list[list[Phrase]]:
    """Like `verify_predictions`, which deletes every phrase of a text whose predictions are all too high.

    At the limit, the estimates that still claim a place among the strongest are dropped instead.
    """
    current, left = list(phrases), [MOST_DELETIONS] * len(phrases)
    while any(due := [spans[:room] for spans, room in zip(map(_unchecked, current, counts), left, strict=True)]):
        current = list(map(_swap, current, due, measure(due)))
        left = [room - len(done) for room, done in zip(left, due, strict=True)]
    return list(map(_without_claimants, current, counts))


def _without_claimants(ranking: list[Phrase], count: int) -> list[Phrase]:
    if not _unchecked(ranking, count):
        return ranking
    weakest = strongest(phrase for phrase in ranking if not phrase.estimated)[:count][-1]
    return [phrase for phrase in ranking if not phrase.estimated or abs(phrase.score) < abs(weakest.score)]


def _unchecked(ranking: list[Phrase], count: int) -> list[Phrase]:
    return [phrase for phrase in strongest(ranking)[:count] if phrase.estimated] if count else []


def verify_shown_predictions(measure: Measure, phrases: Sequence[list[Phrase]]) -> list[list[Phrase]]:
    """Measure the phrases that a display would show, and those that then take their places, up to a limit."""
    current, left = list(phrases), [MOST_DELETIONS] * len(phrases)

    def unchecked(ranking: list[Phrase], room: int) -> list[Phrase]:
        return [phrase for phrase in to_show(best_first(strongest(ranking)), signed=True) if phrase.estimated][:room]

    while any(due := list(map(unchecked, current, left))):
        current = list(map(_swap, current, due, measure(due)))
        left = [room - len(done) for room, done in zip(left, due, strict=True)]
    # Where the limit was reached, an estimate may not push aside a phrase that was measured.
    return [ranking if room else _clear_of_measured(ranking) for ranking, room in zip(current, left, strict=True)]


def _clear_of_measured(phrases: list[Phrase]) -> list[Phrase]:
    measured = [phrase for phrase in phrases if not phrase.estimated]
    return [phrase for phrase in phrases if not (phrase.estimated and any(map(phrase.overlaps, measured)))]


def verify_ranks(measure: Measure, phrases: Sequence[list[Phrase]], counts: Sequence[int]) -> list[list[Phrase]]:
    """Measure each text's count of first phrases, but keep their scores, which are not in the unit of a deletion."""
    if not any(counts):
        return list(phrases)
    due = [without_overlaps(best_first(ranking))[:count] for ranking, count in zip(phrases, counts, strict=True)]
    measured = measure(due)
    return [
        _swap(ranking, old, [replace(after, score=before.score) for before, after in zip(old, new, strict=True)])
        for ranking, old, new in zip(phrases, due, measured, strict=True)
    ]


def _swap(phrases: list[Phrase], old: list[Phrase], new: list[Phrase]) -> list[Phrase]:
    changes = dict(zip(old, new, strict=True))
    return [changes.get(phrase, phrase) for phrase in phrases]
