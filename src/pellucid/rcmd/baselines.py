"""What a similarity model has to beat."""

from pellucid.text.words import is_punctuation, split_words


def word_overlap(a: str, b: str) -> float:
    """The Jaccard index of the two texts' lower-case words."""
    left, right = (
        {word.text.lower() for word in split_words(text) if not is_punctuation(word.text)} for text in (a, b)
    )
    return len(left & right) / max(len(left | right), 1)
