"""A classifier's scores on labelled texts: how often it is right, where it errs, and when it should abstain."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from statistics import fmean
from typing import Any

import numpy as np
from scipy.stats import binomtest

from pellucid.corpora.examples import same_text
from pellucid.errors import InputError
from pellucid.models.many import one_each
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.post_hoc import PostHocClassifier
from pellucid.text.results import Precision
from pellucid.text.subwords import as_list, require_texts

BINS = 10
DIGITS = 4
"""Of a threshold, so that it does exactly what is said of it when it is typed."""


@dataclass(frozen=True)
class Prediction:
    text: str
    label: str
    """The true one."""
    predicted: str
    probability: float
    """Of the predicted label."""
    text_pair: str | None = None

    @property
    def right(self) -> bool:
        return self.predicted == self.label


@dataclass(frozen=True)
class LabelScore:
    label: str
    texts: int
    predicted: int
    precision: float | None
    """None if the label was never predicted."""
    recall: float | None
    """None if no text has the label."""
    f1: float


@dataclass(frozen=True)
class Confusion:
    label: str
    predicted: str
    texts: int


@dataclass(frozen=True)
class CalibrationBin:
    """The texts whose predicted label has a probability from `low` up to `high`."""

    low: float
    high: float
    texts: int
    mean_probability: float
    accuracy: float


@dataclass(frozen=True)
class Abstention:
    """What comes of answering only where the predicted label's probability is `threshold` or more."""

    threshold: float
    answered: int
    accuracy: float


@dataclass(frozen=True)
class Evaluation:
    """Scores are in percent, and probabilities from 0 to 1."""

    model: str
    accuracy: float
    accuracy_interval: tuple[float, float]
    """Wilson's, at 95%."""
    majority_accuracy: float
    """Of always giving these texts' commonest label."""
    macro_f1: float
    """The mean F1 of the labels that these texts have or were given."""
    calibration_error: float
    """The gap between probability and accuracy, in points: its mean over the bins, weighted by their texts."""
    calibration: list[CalibrationBin]
    labels: list[LabelScore]
    """Worst first."""
    confusions: list[Confusion]
    """Commonest first."""
    predictions: list[Prediction]
    """In the texts' order."""
    warnings: list[str]
    precision: Precision = "exact"
    """The one that the model ran at. Each label's own precision is in `labels`."""

    def abstention(self, accuracy: float) -> Abstention | None:
        """The lowest threshold that reaches this accuracy on these texts, if any does. New texts may fall short."""
        floors = [int(row.probability * 10**DIGITS) / 10**DIGITS for row in self.predictions]
        thresholds, places = np.unique(floors, return_inverse=True)
        answered, right = (
            np.bincount(places, weights)[::-1].cumsum()[::-1]
            for weights in (None, [row.right for row in self.predictions])
        )
        for place in np.flatnonzero(100 * right >= accuracy * answered)[:1]:
            threshold = float(thresholds[place]) if place else 0.0
            return Abstention(threshold, int(answered[place]), float(100 * right[place] / answered[place]))
        return None


def evaluate_classifier(
    classifier: SelfExplainClassifier | PostHocClassifier,
    texts: Iterable[str],
    labels: Iterable[str],
    text_pair: Iterable[str | None] | None = None,
) -> Evaluation:
    """Score a classifier that chooses one label. A true label matches the model's whatever its case and spaces.

    Example:
        evaluate_classifier(SelfExplainClassifier.load("model"), texts, labels).abstention(95)
    """
    texts, gold = require_texts(texts), require_labels(labels)
    if len(texts) != len(gold) or not texts:
        raise InputError("texts and labels must be lists of the same length, and not empty.")
    gold, seconds = _in_models_spelling(gold, classifier.labels), one_each(text_pair, len(texts), "text_pair")
    if isinstance(classifier, PostHocClassifier):
        if classifier.problem_type != "single_label_classification":
            raise InputError(
                f"evaluate is for models that choose one label. This one is for {classifier.problem_type}."
            )
        name, logits = classifier.backbone.origin, classifier.logits(texts, seconds)
    elif any(seconds):
        raise InputError("This classifier reads one text, so it takes no text_pair.")
    else:
        name, logits = classifier.name, classifier.logits(texts)
    probabilities, places = logits.softmax(1).max(1)
    predicted = [classifier.labels[place] for place in places.tolist()]
    rows = list(map(Prediction, texts, gold, predicted, probabilities.tolist(), seconds))
    right, scores, bins = sum(row.right for row in rows), label_scores(gold, predicted), _calibration(rows)
    interval = binomtest(right, len(rows)).proportion_ci(method="wilson")
    confused = Counter((row.label, row.predicted) for row in rows if not row.right)
    return Evaluation(
        model=name,
        precision=classifier.backbone.precision,
        accuracy=100 * right / len(rows),
        accuracy_interval=(100 * float(interval.low), 100 * float(interval.high)),
        majority_accuracy=100 * max(Counter(gold).values()) / len(rows),
        macro_f1=fmean(score.f1 for score in scores),
        calibration_error=sum(b.texts * abs(100 * b.mean_probability - b.accuracy) for b in bins) / len(rows),
        calibration=bins,
        labels=sorted(scores, key=lambda score: score.f1),
        confusions=[Confusion(*pair, count) for pair, count in confused.most_common()],
        predictions=rows,
        warnings=_warnings(classifier, texts, scores),
    )


def require_labels(labels: Iterable[object]) -> list[str]:
    """Whole numbers and truth values, as a table's column often has them, become their text."""

    def text(label: Any) -> Any:
        if isinstance(label, float | np.floating) and float(label).is_integer():  # As pandas has them beside a NaN
            return str(int(label))
        return str(label) if isinstance(label, Integral | np.bool_) else label

    return require_texts(map(text, as_list(labels, "labels")), "label")


def label_scores(gold: Sequence[str], predicted: Sequence[str]) -> list[LabelScore]:
    """For each label that is in either list."""
    true, given = Counter(gold), Counter(predicted)
    right = Counter(label for label, ours in zip(gold, predicted, strict=True) if label == ours)
    return [
        LabelScore(
            label,
            true[label],
            given[label],
            100 * right[label] / given[label] if given[label] else None,
            100 * right[label] / true[label] if true[label] else None,
            200 * right[label] / (true[label] + given[label]),
        )
        for label in sorted(true | given)
    ]


def _in_models_spelling(gold: list[str], labels: Sequence[str]) -> list[str]:
    spellings = {same_text(label): label for label in labels}
    spelt = [label if label in labels else spellings.get(same_text(label), label) for label in gold]
    if set(spelt).isdisjoint(labels):
        theirs, ours = (", ".join(map(repr, list(dict.fromkeys(names))[:8])) for names in (gold, labels))
        raise InputError(f"The texts have labels such as {theirs}, and none of the model's, such as {ours}.")
    return spelt


def _calibration(rows: Sequence[Prediction]) -> list[CalibrationBin]:
    bins: list[list[Prediction]] = [[] for _ in range(BINS)]
    for row in rows:
        bins[min(int(row.probability * BINS), BINS - 1)].append(row)
    return [
        CalibrationBin(
            number / BINS,
            (number + 1) / BINS,
            len(members),
            fmean(row.probability for row in members),
            100 * fmean(row.right for row in members),
        )
        for number, members in enumerate(bins)
        if members
    ]


def _warnings(
    classifier: SelfExplainClassifier | PostHocClassifier, texts: Sequence[str], scores: Sequence[LabelScore]
) -> list[str]:
    unknown = [score.label for score in scores if score.label not in classifier.labels]
    missed = [score.label for score in scores if not score.predicted and score.label in classifier.labels]
    warnings = [
        f"{finding}: {', '.join(map(repr, names[:10]))}{f' and {len(names) - 10} more' * (len(names) > 10)}."
        for finding, names in [
            ("The model does not know these labels, so their texts count as mistakes", unknown),
            ("The model never predicted these labels", missed),
        ]
        if names
    ]
    if isinstance(classifier, SelfExplainClassifier):
        trained_on = {same_text(concept.source) for concept in classifier.store.concepts}
        if seen := sum(same_text(text) in trained_on for text in texts):
            warnings.append(f"The model was trained on at least {seen:,} of these {len(texts):,} texts.")
    return warnings
