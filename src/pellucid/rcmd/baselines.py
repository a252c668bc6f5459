"""What a similarity model has to beat."""

import numpy as np

from pellucid.corpora.ists import AlignedPair
from pellucid.rcmd.chunks import ChunkPairs, mutual_best
from pellucid.text.words import is_punctuation, split_words


def word_overlap(a: str, b: str) -> float:
    """The Jaccard index of the two texts' lower-case words."""
    left, right = (
        {word.text.lower() for word in split_words(text) if not is_punctuation(word.text)} for text in (a, b)
    )
    return _jaccard(left, right)


def overlap_alignment(pair: AlignedPair) -> ChunkPairs:
    """Link the chunks that are each other's best by the Jaccard index of their lower-case tokens."""
    left, right = ([{side.words[n].lower() for n in chunk} for chunk in side.chunks] for side in (pair.a, pair.b))
    return mutual_best(np.array([[_jaccard(a, b) for b in right] for a in left]))


def _jaccard(a: set[str], b: set[str]) -> float:
    return len(a & b) / max(len(a | b), 1)
