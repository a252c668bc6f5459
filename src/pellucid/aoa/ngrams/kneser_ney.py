"""Interpolated modified Kneser-Ney smoothing, with the same results as ``lmplz --discount_fallback``.

The method is Chen and Goodman's (1998), in the steps that Heafield et al. (2013) give for lmplz: count,
adjust the counts, discount, interpolate. Starting lmplz costs far more than estimating a model of one
document, so the local models are built here; and so are the global ones, where lmplz is not installed.

An n-gram is stored as one integer, ``context * vocabulary size + last word``, where ``context`` is the
row of its first n - 1 words in the table one order down. Each step is then a few array operations.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pellucid.aoa.ngrams.escaping import escape
from pellucid.errors import InputError

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

# Words are numbered as lmplz numbers them: these three, then the rest as they first appear.
_SYMBOLS = ("<unk>", "<s>", "</s>")
_UNKNOWN, _START, _END = range(len(_SYMBOLS))
_FALLBACK_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])
_ABSENT = -1


@dataclass(frozen=True)
class _Counts:
    """The distinct n-grams of one order, sorted by key."""

    keys: Integers
    suffixes: Integers  # the row, one order down, of the n-gram without its first word
    occurrences: Integers


@dataclass(frozen=True)
class _Table:
    """One order of the finished model. Logarithms are to base 10."""

    keys: Integers
    log_probabilities: Floats
    log_backoffs: Floats  # zero for an n-gram that nothing follows


class KneserNey:
    """An n-gram language model, estimated in memory from tokenised sentences.

    Any string is an ordinary word, ``<s>`` included. A text of no sentences counts as one empty sentence.

    >>> model = KneserNey([["the", "wolf", "ran"], ["the", "fox", "ran"]], order=3)
    >>> model.score(["the", "fox", "ran"]) > model.score(["fox", "the", "ran"])
    True
    """

    def __init__(self, sentences: Iterable[Sequence[str]], order: int) -> None:
        if order < 2:
            raise InputError(f"The n-gram order must be at least 2, not {order}.")
        self.order = order
        self._ids, text = _number_words(sentences)
        self._size = len(_SYMBOLS) + len(self._ids)
        self._tables = _interpolate(_count(text, self._size, order), self._size)

    def score(self, sentence: Sequence[str]) -> float:
        """Give the log10 probability of the sentence and its end, after ``<s>``, as KenLM does."""
        words = np.array([_START, *(self._ids.get(word, _UNKNOWN) for word in sentence), _END])
        scores = self._tables[0].log_probabilities[words[1:]]
        rows = words  # of the n-gram that ends at each position
        for lower, table in zip(self._tables, self._tables[1:], strict=False):
            at = np.flatnonzero(rows[:-1] != _ABSENT)
            if not len(at) or not len(table.keys):
                break
            contexts = rows[at]
            keys = contexts * self._size + words[at + 1]
            nearest = np.minimum(np.searchsorted(table.keys, keys), len(table.keys) - 1)
            seen = table.keys[nearest] == keys
            backed_off = scores[at] + lower.log_backoffs[contexts]
            scores[at] = np.where(seen, table.log_probabilities[nearest], backed_off)
            rows = np.full(len(words), _ABSENT)
            rows[at[seen] + 1] = nearest[seen]
        return float(scores.sum())

    def write_arpa(self, path: Path) -> None:
        """Write the model in the ARPA format, with its words spelt as ``escape`` spells them."""
        words = [*_SYMBOLS, *map(escape, self._ids)]
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.write("\\data\\\n")
            file.writelines(f"ngram {n}={len(table.keys)}\n" for n, table in enumerate(self._tables, 1))
            ngrams = words
            for n, table in enumerate(self._tables, 1):
                if n > 1:
                    ngrams = [f"{ngrams[key // self._size]} {words[key % self._size]}" for key in table.keys.tolist()]
                # The highest order has no backoff column.
                line = "{:.8g}\t{}\t{:.8g}\n" if n < self.order else "{:.8g}\t{}\n"
                file.write(f"\n\\{n}-grams:\n")
                file.writelines(map(line.format, table.log_probabilities.tolist(), ngrams, table.log_backoffs.tolist()))
            file.write("\n\\end\\\n")


def _number_words(sentences: Iterable[Sequence[str]]) -> tuple[dict[str, int], Integers]:
    """Give the vocabulary, and the whole text as numbers with each sentence between its markers."""
    ids: dict[str, int] = {}
    text: list[int] = []
    for sentence in sentences:
        text += [_START, *(ids.setdefault(word, len(ids) + len(_SYMBOLS)) for word in sentence), _END]
    return ids, np.array(text or [_START, _END], dtype=np.int64)


def _count(text: Integers, size: int, order: int) -> list[_Counts]:
    """Count the n-grams of every order that lie within one sentence."""
    occurrences = np.bincount(text, minlength=size)
    occurrences[_START] = 0  # it is never predicted
    counts = [_Counts(np.arange(size), np.zeros(size, dtype=np.int64), occurrences)]
    ends, rows = np.arange(len(text)), text  # where each n-gram of the text ends, and its row
    for _ in range(1, order):
        # An n-gram grows by the next word, unless it has reached the end of its sentence.
        growing = np.flatnonzero(text[ends] != _END)
        ends = ends[growing] + 1
        suffix_rows = rows[growing + 1]
        keys, rows, occurrences = np.unique(rows[growing] * size + text[ends], return_inverse=True, return_counts=True)
        suffixes = np.empty_like(keys)
        suffixes[rows] = suffix_rows
        counts.append(_Counts(keys, suffixes, occurrences))
    return counts


def _adjust(counts: _Counts, higher: _Counts | None) -> Integers:
    """Count the different words that precede each n-gram.

    Those that nothing precedes, at the highest order or the start of a sentence, keep their occurrences.
    """
    if higher is None:
        return counts.occurrences
    predecessors = np.bincount(higher.suffixes, minlength=len(counts.keys))
    return np.where(predecessors > 0, predecessors, counts.occurrences)


def _last_rows(counts: Sequence[_Counts], size: int) -> list[Integers]:
    """Find, for each order, the n-gram that lmplz handles last: one row, or none.

    lmplz sorts by the last word first. When it gathers the statistics for the discounts, it takes these
    n-grams' occurrences in place of their adjusted counts, which visibly changes a small model.
    """
    last = [np.array([size - 1])]
    for order_counts in counts[1:]:
        # N-grams with one suffix differ in their first word alone, by which the keys are sorted.
        last.append(np.flatnonzero(order_counts.suffixes == last[-1].max(initial=_ABSENT))[-1:])
    return last


def _discounts(counts: Integers) -> Floats:
    """Estimate what to subtract from counts of 0, 1, 2 and more: Chen and Goodman's equation 26."""
    # Single precision, as in lmplz, so that a discount on the edge of its range falls on the same side.
    n = np.bincount(np.minimum(counts, 5), minlength=6)[1:5].astype(np.float32)
    if not n[:3].all():
        return _FALLBACK_DISCOUNTS
    k = np.arange(1, 4, dtype=np.float32)
    y = n[0] / (n[0] + n[1] + n[1])
    discounts = k - (k + 1) * y * n[1:] / n[:3]
    return _FALLBACK_DISCOUNTS if (discounts < 0).any() else np.array([0.0, *discounts.tolist()])


def _discount(counts: Integers, contexts: Integers, discounts: Floats) -> tuple[Floats, Floats]:
    """Give each n-gram's discounted probability, and the mass that its context leaves to shorter ones."""
    taken = discounts[np.minimum(counts, 3)]
    totals = np.bincount(contexts, weights=counts)[contexts]
    return (counts - taken) / totals, np.bincount(contexts, weights=taken)[contexts] / totals


def _interpolate(counts: Sequence[_Counts], size: int) -> list[_Table]:
    """Mix each order with the one below: p(w | context) = discounted + backoff * p(w | shorter context)."""
    tables: list[_Table] = []
    probabilities = np.array([1 / (size - 1)])  # below the unigrams: uniform over all but <s>
    for current, higher, last in zip(counts, [*counts[1:], None], _last_rows(counts, size), strict=True):
        adjusted = _adjust(current, higher)
        statistics = adjusted.copy()
        statistics[last] = current.occurrences[last]
        contexts = current.keys // size
        discounted, backoffs = _discount(adjusted, contexts, _discounts(statistics))
        if not backoffs.all():
            # A discount of exactly zero has made unseen words impossible after some context. This is the
            # one departure from lmplz, which writes a backoff of -inf that KenLM then refuses to load.
            discounted, backoffs = _discount(adjusted, contexts, _FALLBACK_DISCOUNTS)
        probabilities = np.minimum(discounted + backoffs * probabilities[current.suffixes], 1.0)
        if tables:
            tables[-1].log_backoffs[contexts] = np.log10(backoffs)
        else:
            probabilities[_START] = 1.0
        tables.append(_Table(current.keys, np.log10(probabilities), np.zeros(len(current.keys))))
    return tables
