"""Word classes by exchange clustering, the method of mkcls (Kneser and Ney 1993; Och 1999).

The classes are those under which a class bigram model, p(w | v) = p(class w | class v) p(w | class w),
gives the text a high likelihood. With f(n) = n ln n and N for counts, its logarithm is

    sum over class pairs f(N(c, d))  -  2 sum over classes f(N(c))  +  sum over words f(N(w)).

Each pass takes every word out of its class and puts it where that sum gains most. The sentence boundary
is one more word, alone in a class of its own.
"""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from pellucid.errors import InputError

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

# A word moves only for more than rounding error, so that it cannot wander between equally good classes.
_LEAST_GAIN = 1e-6


@dataclass(frozen=True)
class WordClasses:
    """The class of each word of a text."""

    class_of: Mapping[str, int]
    unknown_class: int
    """Given to unseen words: the class that holds most of the text's rarest words."""
    log_likelihoods: Sequence[float]
    """The text's natural log likelihood at the start, then after each pass."""

    def encode(self, sentence: Sequence[str]) -> list[str]:
        """Replace each word by the name of its class, such as ``C17``."""
        return [sys.intern(f"C{self.class_of.get(word, self.unknown_class)}") for word in sentence]


class _Neighbours(NamedTuple):
    """The other words on one side of each word: word w's are at ``starts[w]:starts[w + 1]``."""

    starts: Integers
    words: Integers
    counts: Integers


def cluster_words(sentences: Sequence[Sequence[str]], classes: int, passes: int) -> WordClasses:
    """Sort the words into at most ``classes`` classes, stopping early after a pass that moves none.

    Nothing is random: words are dealt to the classes, and later visited, from most to least frequent.
    """
    if classes < 1:
        raise InputError(f"The number of word classes must be at least 1, not {classes}.")
    if passes < 0:
        raise InputError(f"The number of clustering passes must be at least 0, not {passes}.")
    frequencies = Counter(word for sentence in sentences for word in sentence)
    if not frequencies:
        raise InputError("There are no words to cluster.")
    words = sorted(frequencies, key=lambda word: (-frequencies[word], word))
    classes = min(classes, len(words))

    text = _number_words(sentences, words)
    size = len(words) + 1
    keys, counts = np.unique(text[:-1] * size + text[1:], return_counts=True)
    first, second = np.divmod(keys, size)
    following, preceding = _neighbours(first, second, counts, size), _neighbours(second, first, counts, size)
    repeats = np.zeros(size, dtype=np.int64)
    repeats[first[first == second]] = counts[first == second]
    word_counts = np.bincount(text[1:])

    class_of = np.append(np.arange(len(words)) % classes, classes)
    pairs = np.zeros((classes + 1, classes + 1), dtype=np.int64)
    np.add.at(pairs, (class_of[first], class_of[second]), counts)
    n = np.arange(len(text), dtype=np.float64)
    f = n * np.log(np.maximum(n, 1))

    log_likelihoods = [_log_likelihood(pairs, word_counts, f)]
    for _ in range(passes):
        moves = _exchange(class_of, pairs, following, preceding, repeats, word_counts, f)
        log_likelihoods.append(_log_likelihood(pairs, word_counts, f))
        if not moves:
            break

    rarest = word_counts[:-1] == word_counts[:-1].min()
    unknown_class = int(np.bincount(class_of[:-1][rarest]).argmax())
    return WordClasses(dict(zip(words, class_of[:-1].tolist(), strict=True)), unknown_class, log_likelihoods)


def _number_words(sentences: Sequence[Sequence[str]], words: Sequence[str]) -> Integers:
    """Give the text as numbers, with the boundary, numbered after the words, around each sentence."""
    ids = {word: number for number, word in enumerate(words)}
    text = [len(words)]
    for sentence in sentences:
        text += [*(ids[word] for word in sentence), len(words)]
    return np.array(text, dtype=np.int64)


def _neighbours(words: Integers, others: Integers, counts: Integers, size: int) -> _Neighbours:
    rows = np.flatnonzero(words != others)
    rows = rows[np.argsort(words[rows], kind="stable")]
    return _Neighbours(np.searchsorted(words[rows], np.arange(size + 1)), others[rows], counts[rows])


def _log_likelihood(pairs: Integers, word_counts: Integers, f: Floats) -> float:
    return float(f[pairs].sum() - 2 * f[pairs.sum(axis=1)].sum() + f[word_counts].sum())


@numba.njit()
def _exchange(
    class_of: Integers,
    pairs: Integers,
    following: _Neighbours,
    preceding: _Neighbours,
    repeats: Integers,
    word_counts: Integers,
    f: Floats,
) -> int:
    """Make one pass over the words, updating ``class_of`` and ``pairs``, and count the moves."""
    classes = len(pairs) - 1
    # A transposed copy, so that both sides of a word are read along rows.
    transposed = np.empty_like(pairs)
    class_counts = np.zeros(classes + 1, dtype=np.int64)
    for c in range(classes + 1):
        for d in range(classes + 1):
            transposed[d, c] = pairs[c, d]
            class_counts[c] += pairs[c, d]
    gains = np.empty(classes)
    moves = 0
    for word in range(len(class_of) - 1):
        after = _count_by_class(following, word, class_of, classes)
        before = _count_by_class(preceding, word, class_of, classes)
        old, count = class_of[word], word_counts[word]
        _add_word(pairs, transposed, old, before, after, repeats[word], -1)
        class_counts[old] -= count

        for c in range(classes):
            # N(c, c) grows from both sides at once, so it is taken here and skipped below.
            inside = pairs[c, c] + before[c] + after[c] + repeats[word]
            gains[c] = f[inside] - f[pairs[c, c]] - 2 * (f[class_counts[c] + count] - f[class_counts[c]])
        _add_gains(gains, pairs, before, f)
        _add_gains(gains, transposed, after, f)

        new = old
        for c in range(classes):
            if gains[c] > gains[new] + _LEAST_GAIN:
                new = c
        _add_word(pairs, transposed, new, before, after, repeats[word], 1)
        class_counts[new] += count
        class_of[word] = new
        moves += new != old
    return moves


@numba.njit()
def _count_by_class(neighbours: _Neighbours, word: int, class_of: Integers, classes: int) -> Integers:
    counts = np.zeros(classes + 1, dtype=np.int64)
    for at in range(neighbours.starts[word], neighbours.starts[word + 1]):
        counts[class_of[neighbours.words[at]]] += neighbours.counts[at]
    return counts


@numba.njit()
def _add_word(
    pairs: Integers, transposed: Integers, c: int, before: Integers, after: Integers, repeats: int, sign: int
) -> None:
    """Add a word's bigrams to class c, or with a sign of -1 take them out."""
    for d in range(len(pairs)):
        if before[d] or after[d]:
            pairs[d, c] += sign * before[d]
            pairs[c, d] += sign * after[d]
            transposed[c, d] = pairs[d, c]
            transposed[d, c] = pairs[c, d]
    pairs[c, c] += sign * repeats
    transposed[c, c] = pairs[c, c]


@numba.njit()
def _add_gains(gains: Floats, pairs: Integers, neighbours: Integers, f: Floats) -> None:
    """Add what f(N(d, c)) would gain, over the classes d on one side of the word, if it joined each c."""
    for d in range(len(pairs)):
        count = neighbours[d]
        if count:
            row = pairs[d]
            for c in range(len(gains)):
                if c != d:
                    gains[c] += f[row[c] + count] - f[row[c]]
