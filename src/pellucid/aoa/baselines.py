"""What a reader has to beat."""

from collections import Counter

from pellucid.aoa.ngrams.kenlm_models import KenLM
from pellucid.corpora.cloze import Question


def most_frequent_candidate(question: Question) -> str:
    """The candidate that the document mentions most; in a tie, the first listed."""
    counts = Counter(question.document())
    return max(question.candidates, key=lambda word: counts[word.lower()])


def likeliest_candidate(question: Question, model: KenLM) -> str:
    """The candidate that an n-gram model likes best in the query. The document plays no part."""
    return max(question.candidates, key=lambda word: model.score(question.filled(word)))
