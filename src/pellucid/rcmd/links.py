"""From the contributions of token pairs to evidence about whole words."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from pellucid.rcmd.alignment import leftovers
from pellucid.rcmd.encoding import EncodedText
from pellucid.rcmd.results import Comparison, Link, Match, RestParts, Sides
from pellucid.text.results import Precision
from pellucid.text.spans import Span
from pellucid.text.words import plain_form


class _Side:
    """One text's words, and what kind of evidence each can be."""

    def __init__(self, encoded: EncodedText, matched: set[Span], tokens: int) -> None:
        self.words = words = encoded.words
        unknown = {place for span in encoded.subwords.unknown for place in range(span.start, span.end)}
        self.known = np.array([unknown.isdisjoint(range(word.start, word.end)) for word in words], dtype=bool)
        lonely = set(leftovers(encoded, words, matched))
        self.unmatched: NDArray[np.bool_] = self.known & np.array([word in lonely for word in words], dtype=bool)
        # The word of each token, or len(words) if it has none. A token that spans two words counts for the first.
        owners = [len(words)] * tokens
        for number in reversed(range(len(words))):
            for token in encoded.subwords.positions(words[number]):
                owners[token] = number
        self.owners = np.array(owners)


def _by_words(tokens: NDArray[np.float64], left: _Side, right: _Side) -> NDArray[np.float64]:
    """Sums of the blocks of [token, token], as [word, word]."""
    rows, columns = len(left.words) + 1, len(right.words) + 1
    cells = np.add.outer(left.owners * columns, right.owners).ravel()
    sums = np.bincount(cells, tokens.ravel(), rows * columns).astype(np.float64, copy=False)
    return sums.reshape(rows, columns)[:-1, :-1]


def _differs(match: Match) -> bool:
    a, b = (plain_form(unicodedata.normalize("NFKC", word.text)).casefold() for word in (match.a, match.b))
    return a != b


def break_down(
    parts: Tensor,
    a: EncodedText,
    b: EncodedText,
    matches: Sequence[Match],
    *,
    method: str,
    model: str,
    precision: Precision,
    warning: str | None,
) -> Comparison:
    """Share the contributions [token, token] out among the links and the rest, losing none."""
    left = _Side(a, {match.a for match in matches}, parts.shape[0])
    right = _Side(b, {match.b for match in matches}, parts.shape[1])
    tokens = parts.double().numpy()
    words = _by_words(tokens, left, right)
    known = words * np.outer(left.known, right.known)
    linked = known * np.outer(~left.unmatched, ~right.unmatched)
    # The contribution between two unmatched words is split equally between them.
    lost = (known - linked) / (1 + np.outer(left.unmatched, right.unmatched))
    unmatched = (
        [side.words[n].scored(float(shares[n])) for n in np.flatnonzero(side.unmatched).tolist()]
        for side, shares in [(left, lost.sum(1)), (right, lost.sum(0))]
    )
    partners, (rows, columns) = {match.a.start: match.b.start for match in matches}, linked.nonzero()
    links = [
        Link(left.words[i], right.words[j], score, partners.get(left.words[i].start) == right.words[j].start)
        for i, j, score in zip(rows.tolist(), columns.tolist(), linked[rows, columns].tolist(), strict=True)
    ]
    totals = [float(stage.sum()) for stage in (tokens, words, known, linked)]
    return Comparison(
        warning=warning,
        a=a.text,
        b=b.text,
        score=totals[0],
        links=sorted(links, key=lambda link: -link.score),
        rest=totals[0] - totals[3],
        rest_parts=RestParts(*(totals[n] - totals[n + 1] for n in range(3))),
        unmatched=Sides(*unmatched),
        differences=sorted(filter(_differs, matches), key=lambda match: match.a.start),
        method=method,
        model=model,
        precision=precision,
        unknown=Sides(a.subwords.unknown, b.subwords.unknown),
        unread=Sides(a.subwords.unread, b.subwords.unread),
    )
