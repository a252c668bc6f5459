"""Unlabelled bracket F1, and the baseline to read it against."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from pellucid.text.trees import Constituent, ParsedSentence
from pellucid.text.words import is_punctuation


def brackets(sentence: ParsedSentence) -> set[tuple[int, int]]:
    """The spans that count: positions skip punctuation, and one-word and whole-sentence spans are free."""
    before = [0, *accumulate(not is_punctuation(word) for word in sentence.words)]
    spans = {(before[start], before[end]) for _, start, end in sentence.constituents}
    return {(start, end) for start, end in spans if 1 < end - start < before[-1]}


def bracket_counts(predicted: Sequence[ParsedSentence], gold: Sequence[ParsedSentence]) -> NDArray[np.float64]:
    """Each sentence's matched, predicted and gold brackets [sentence, 3]."""
    pairs = zip(map(brackets, predicted), map(brackets, gold), strict=True)
    return np.array([(len(ours & theirs), len(ours), len(theirs)) for ours, theirs in pairs], np.float64)


def bracket_f1(counts: NDArray[np.float64]) -> float:
    matched, predicted, gold = counts.sum(axis=0)
    return float(200 * matched / max(predicted + gold, 1))


def phrases_of(sentence: ParsedSentence) -> str:
    """Those of several words, for a person to read."""
    return " | ".join(" ".join(sentence.words[start:end]) for _, start, end in sentence.constituents if end > start + 1)


def right_branching(words: list[str]) -> ParsedSentence:
    """Every suffix is a phrase, and every word a noun."""
    suffixes = [Constituent("X", start, len(words)) for start in range(len(words))]
    return ParsedSentence(words, ["NN"] * len(words), suffixes)
