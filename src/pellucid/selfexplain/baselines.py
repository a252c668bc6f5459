"""What a classifier and its explanations have to beat."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from pellucid.corpora.examples import LabelledText
from pellucid.text.spans import ScoredSpan, Span


def majority_label(train: Sequence[LabelledText]) -> str:
    return Counter(example.label for example in train).most_common(1)[0][0]


def bag_of_words_labels(train: Sequence[LabelledText], texts: Sequence[str], **settings: object) -> list[str]:
    """Logistic regression on TF-IDF, at scikit-learn's defaults unless there are `settings`."""
    model = make_pipeline(TfidfVectorizer(), LogisticRegression(**settings))
    model.fit([example.text for example in train], [example.label for example in train])
    return [str(label) for label in model.predict(texts)]


def random_scores(phrases: Iterable[Span], generator: random.Random) -> list[ScoredSpan]:
    return [phrase.scored(generator.random()) for phrase in phrases]
