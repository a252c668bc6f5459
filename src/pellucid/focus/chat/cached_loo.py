"""Leave-one-out from one reading of the source.

A gradient ranks every sentence. The likeliest are then hidden from the question and the answer, alone and in small
groups. Sentences that matter far more together than alone stand in for one another, and share the difference.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from pellucid.focus.chat.ablation import Ablation, Group
from pellucid.focus.scores import Scores
from pellucid.text.spans import Span

HIDDEN_ALONE = 3
"""How many sentences each gradient picks to hide, for each claim. The others keep the plain gradient's estimate."""
HIDDEN_TOGETHER = 4
FAINTNESS = 3.0
MIN_SHARE = 1.5
"""In nats. A group gains a member only if that adds this much to what the group matters beyond its members."""


def cached_leave_one_out(
    ablation: Ablation, sentences: Sequence[Span], passages: Sequence[Span], verify: int
) -> Scores:
    """`verify` really deletes that many of the best sentences, for the whole target and for each claim."""
    alone, faint = ablation.slopes(sentences), ablation.slopes(sentences, FAINTNESS)
    claims = range(1, len(alone))
    likely = {
        place for row in claims for place in _best(alone[row].abs(), HIDDEN_ALONE) + _best(faint[row], HIDDEN_ALONE)
    }
    alone[:, sorted(likely)] = ablation.hidden(_singly(sentences, sorted(likely)))
    groups = [
        _repeats(ablation, sentences, row, _candidates(alone[row], faint[row], likely), alone[row]) for row in claims
    ]
    joint = ablation.hidden([_group(sentences, places) for places in groups])[1:].diagonal().clone()

    verified: list[int] = []
    while due := sorted(_due(alone + _credit(alone, groups, joint), groups, verify).difference(verified)):
        alone[:, due] = ablation.deleted(_singly(sentences, due))
        verified += due
        for claim, places in enumerate(groups):
            if places and set(places) <= set(verified):
                joint[claim] = ablation.deleted([_group(sentences, places)])[1 + claim, 0]

    credit = _credit(alone, groups, joint)
    by_passage = _passages(ablation, passages, sentences, alone, credit, likely, groups)
    falls = torch.maximum(alone[1:].amax(1), joint).tolist()
    repeats = [[sentences[place] for place in row.nonzero()[:, 0].tolist()] for row in credit[1:]]
    return Scores(
        alone + credit, by_passage, ablation.log_probabilities(), falls, repeats, [sentences[n] for n in verified]
    )


def _candidates(alone: Tensor, faint: Tensor, likely: set[int]) -> list[int]:
    """The best sentence, and those that help most where the whole source is faint."""
    ranked = [*_best(alone, 1), *_best(faint, len(faint))]
    return sorted([place for place in dict.fromkeys(ranked) if place in likely][:HIDDEN_TOGETHER])


def _repeats(
    ablation: Ablation, sentences: Sequence[Span], row: int, candidates: list[int], alone: Tensor
) -> list[int]:
    """The places of the sentences that best stand in for one another in this claim, if any do."""

    def falls(groups: list[list[int]]) -> list[float]:
        values: list[float] = ablation.hidden([_group(sentences, group) for group in groups])[row].tolist()
        return values

    def apart(group: list[int]) -> float:
        return float(alone[group].clamp(min=0).sum())

    # If all of them together matter little more than they do apart, so do any few of them.
    if len(candidates) < 2 or falls([candidates])[0] - apart(candidates) <= 2 * MIN_SHARE:
        return []
    # A copy of a fact, when it alone is left in sight, wins back most of the fall.
    fall_when_left = falls([[other for other in candidates if other != place] for place in candidates])
    ranked = [place for _, place in sorted(zip(fall_when_left, candidates, strict=True))]
    groups = [sorted(ranked[:size]) for size in range(2, len(ranked) + 1)]
    # Beside a sentence that matters much, a little surplus shows only a hint, such as a town for a currency.
    gains = [
        fall - apart(group) - max(MIN_SHARE * len(group), apart(group) / 2)
        for group, fall in zip(groups, falls(groups), strict=True)
    ]
    return groups[gains.index(max(gains))] if max(gains) > 0 else []


def _credit(alone: Tensor, groups: Sequence[list[int]], joint: Tensor) -> Tensor:
    """Each repeat's equal share of what its group matters beyond its members [1 + claim, sentence]."""
    credit = torch.zeros_like(alone)
    for row, (places, fall) in enumerate(zip(groups, joint, strict=True), start=1):
        if places:
            credit[row, places] = (fall - alone[row, places].sum()).clamp(min=0) / len(places)
    credit[0] = credit.sum(0)
    return credit


def _due(scores: Tensor, groups: Sequence[list[int]], count: int) -> set[int]:
    """Each row's best sentences. A score that is shared among repeats is measured only once they all are."""
    best = {place for row in scores for place in _best(row, count)}
    return best.union(*(places for places in groups if best.intersection(places)))


def _passages(
    ablation: Ablation,
    passages: Sequence[Span],
    sentences: Sequence[Span],
    alone: Tensor,
    credit: Tensor,
    likely: set[int],
    groups: Sequence[list[int]],
) -> Tensor:
    """A passage with a likely sentence is hidden whole. It also gets the credit for repeats that lie elsewhere."""
    members = torch.tensor([[passage.overlaps(span) for passage in passages] for span in sentences]).float()
    scores, chosen = alone @ members, members[sorted(likely)].sum(0).nonzero()[:, 0].tolist()
    scores[:, chosen] = ablation.hidden(_singly(passages, chosen))
    for row, places in enumerate(groups, start=1):
        if members[places].sum(0).count_nonzero() > 1:
            scores[[0, row]] += credit[row] @ members
    return scores


def _best(scores: Tensor, count: int) -> list[int]:
    places: list[int] = scores.argsort(descending=True, stable=True)[:count].tolist()
    return places


def _group(spans: Sequence[Span], places: Sequence[int]) -> Group:
    return frozenset(spans[place] for place in places)


def _singly(spans: Sequence[Span], places: Sequence[int]) -> list[Group]:
    return [_group(spans, [place]) for place in places]
