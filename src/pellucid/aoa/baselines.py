"""What a reader has to beat."""

from collections import Counter

from pellucid.corpora.cloze import Question


def most_frequent_candidate(question: Question) -> str:
    """The candidate that the document mentions most; in a tie, the first listed."""
    counts = Counter(question.document())
    return max(question.candidates, key=lambda word: counts[word.lower()])
