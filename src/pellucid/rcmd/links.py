"""From the contributions of token pairs to evidence about whole words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

from pellucid.rcmd.alignment import leftovers
from pellucid.rcmd.reading import Reading
from pellucid.rcmd.results import Comparison, Link, Match, RestParts, Sides
from pellucid.text.spans import Span


class _Side:
    """One text's words, and what kind of evidence each can be."""

    def __init__(self, reading: Reading, matched: set[Span]) -> None:
        self.words = words = reading.words()
        unknown = {place for span in reading.subwords.unknown for place in range(span.start, span.end)}
        self.known = np.array([unknown.isdisjoint(range(word.start, word.end)) for word in words], dtype=bool)
        lonely = set(leftovers(reading, words, matched))
        self.unmatched: NDArray[np.bool_] = self.known & np.array([word in lonely for word in words], dtype=bool)
        # A token that straddles two words goes to the first, so that nothing is counted twice.
        owners = {
            token: n for n, word in reversed(list(enumerate(words))) for token in reading.subwords.positions(word)
        }
        places = np.array([list(owners.values()), list(owners)], dtype=int)
        self.tokens = csr_array((np.ones(len(owners)), places), shape=(len(words), len(reading.vectors)))


def break_down(
    parts: Tensor, a: Reading, b: Reading, matches: Sequence[Match], *, method: str, model: str
) -> Comparison:
    """Share the contributions [token, token] out among the links and the rest, losing none."""
    left = _Side(a, {match.a for match in matches})
    right = _Side(b, {match.b for match in matches})
    tokens = parts.double().numpy()
    words = left.tokens @ tokens @ right.tokens.T  # [word, word]
    known = words * np.outer(left.known, right.known)
    linked = known * np.outer(~left.unmatched, ~right.unmatched)
    # What flows between two unmatched words is half each one's.
    lost = (known - linked) / (1 + np.outer(left.unmatched, right.unmatched))
    unmatched = (
        [side.words[n].scored(float(shares[n])) for n in np.flatnonzero(side.unmatched).tolist()]
        for side, shares in [(left, lost.sum(1)), (right, lost.sum(0))]
    )
    aligned = {(match.a, match.b) for match in matches}
    links = [
        Link(left.words[i], right.words[j], float(linked[i, j]), (left.words[i], right.words[j]) in aligned)
        for i, j in np.argwhere(linked)
    ]
    totals = [float(stage.sum()) for stage in (tokens, words, known, linked)]
    return Comparison(
        a=a.text,
        b=b.text,
        score=totals[0],
        links=sorted(links, key=lambda link: -link.score),
        rest=totals[0] - totals[3],
        rest_parts=RestParts(*(totals[n] - totals[n + 1] for n in range(3))),
        unmatched=Sides(*unmatched),
        method=method,
        model=model,
        unknown=Sides(a.subwords.unknown, b.subwords.unknown),
        unread=Sides(a.subwords.unread, b.subwords.unread),
    )
