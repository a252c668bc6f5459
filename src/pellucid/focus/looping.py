"""Ending a steered output where it starts over. A highlight goes on pulling after it has been said."""

from itertools import pairwise

from pellucid.text.sentences import split_sentences
from pellucid.text.words import lower_case_words


def before_the_loop(output: str, *, finished: bool = True) -> str:
    """All before the first sentence whose pairs of neighbouring words have all been written already.

    While an output is not `finished`, its last sentence may yet turn out new.
    """
    seen: set[tuple[str, str]] = set()
    for sentence in split_sentences(output)[: None if finished else -1]:
        pairs = set(pairwise(lower_case_words(sentence.text)))
        if pairs and pairs <= seen:
            return output[: sentence.start].rstrip()
        seen |= pairs
    return output
