"""Logistic regression on an encoder's mean vectors: a baseline, a label layer, and a check of the labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import normalize

from pellucid.corpora.examples import LabelledText, same_text
from pellucid.display.progress import track
from pellucid.models.backbones import Backbone
from pellucid.selfexplain.encoding import encode
from pellucid.selfexplain.model import LENGTH, LabelLayer
from pellucid.selfexplain.windows import mean_logits
from pellucid.text.windows import split_windows
from pellucid.training.trained import SuspectLabel

Vectors = NDArray[np.float32]

FINAL_C, SOFT_C = 100.0, 10.0
"""scikit-learn's inverse penalties. The softer fit leaves fine-tuning more to learn, and follows bad labels less."""
REGRESSION = {"C": FINAL_C, "class_weight": "balanced", "max_iter": 1000}
"""The bag of words gets these settings too, so that it is a fair rival."""
BOOSTS = (0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5)
FOLDS = 5


def text_vectors(backbone: Backbone, texts: Sequence[str], max_tokens: int) -> Vectors:
    """[text, hidden]. Windows are averaged as their logits are, so a linear layer gives the same either way."""
    backbone.model.eval()
    windows, padding = split_windows(backbone.tokenizer, texts, max_tokens), backbone.conventions.ignores_padding
    rows = mean_logits(lambda batch: normalize(encode(backbone, batch, "mean").sentence), windows, padding=padding)
    return rows.numpy()


def fit_probe(vectors: Vectors, labels: Sequence[str], c: float = FINAL_C, boost: float = 0) -> Any:
    """Every label weighs the same in all, however few its texts. Its logit then loses `boost` times its log count."""
    probe = LogisticRegression(**REGRESSION | {"C": c}).fit(vectors, labels)
    log_counts = np.log(np.unique(labels, return_counts=True)[1])
    probe.intercept_ -= boost * (np.diff(log_counts) if len(log_counts) == 2 else log_counts)
    return probe


def label_name_vectors(backbone: Backbone, probe: Any, max_tokens: int) -> dict[str, Vectors]:
    """Each label's name as one more text of that label, or none if the names are codes that would mislead.

    Names are taken to mean something if the probe gives most of them their own label. Among a few labels that can be
    luck, so its probability must also be well above chance.
    """
    names = probe.classes_.tolist()
    vectors = text_vectors(backbone, [name.replace("_", " ") for name in names], max_tokens)
    meaningful = probe.score(vectors, names) > 0.5 and probe.predict_proba(vectors).trace() > 1.5  # Chance gives 1
    return dict(zip(names, vectors, strict=True)) if meaningful else {}


def choose_boost(vectors: Vectors, rows: Sequence[LabelledText]) -> float:
    """How far to favour rare labels: the boost that best predicts unseen texts, with every label counted the same.

    Weights alone do little where all the training texts can be told apart, as a few hundred usually can.
    """
    counts = Counter(row.label for row in rows)
    if len(set(counts.values())) == 1:
        return 0
    losses = np.zeros(len(BOOSTS))
    for index, probabilities in _out_of_fold(vectors, rows, FINAL_C):
        label, names = rows[index].label, list(probabilities)
        logits = np.log([*probabilities.values()]) - np.outer(BOOSTS, np.log([counts[name] for name in names]))
        losses -= log_softmax(logits, axis=1)[:, names.index(label)] / counts[label]
    return BOOSTS[int(losses.argmin())]


@torch.no_grad()
def copy_probe(probe: Any, layer: LabelLayer) -> None:
    """Both have their labels in sorted order."""
    weight, bias = torch.tensor(probe.coef_), torch.tensor(probe.intercept_)
    if len(bias) == 1:  # For two labels, scikit-learn keeps only the second's log odds
        weight, bias = torch.cat([-weight, weight]) / 2, torch.cat([-bias, bias]) / 2
    layer.label_output.weight.copy_(weight / LENGTH)
    layer.label_output.bias.copy_(bias)


def suspect_labels(vectors: Vectors, rows: Sequence[LabelledText]) -> list[SuspectLabel]:
    """The rows to which a probe that never saw them gives another label, surest first.

    A model that was trained on a row has learned its label, right or wrong. A label with one text cannot be judged.
    """
    suspects = []
    for index, probabilities in _out_of_fold(vectors, rows, SOFT_C):
        row, best = rows[index], max(probabilities, key=probabilities.__getitem__)
        if best != row.label:
            suspects.append(
                SuspectLabel(index, row.text, row.label, probabilities[row.label], best, probabilities[best])
            )
    return sorted(suspects, key=lambda suspect: suspect.probability / suspect.suggested_probability)


def _out_of_fold(vectors: Vectors, rows: Sequence[LabelledText], c: float) -> Iterator[tuple[int, dict[str, float]]]:
    """A row's place, and each label's probability from a probe that knows its label but never saw its text.

    Each label's texts are dealt out in turn. Repeats of a text share a fold, or they would vouch for each other.
    """
    texts = dict.fromkeys(same_text(row.text) for row in sorted(rows, key=lambda row: row.label))
    fold_of = {text: number % FOLDS for number, text in enumerate(texts)}
    folds = np.array([fold_of[same_text(row.text)] for row in rows])
    for fold in track(range(FOLDS), "cross-validating"):
        known = np.flatnonzero(folds != fold).tolist()
        labels = [rows[index].label for index in known]
        names = sorted(set(labels))
        judged = [index for index in np.flatnonzero(folds == fold).tolist() if rows[index].label in names]
        if names[1:] and judged:
            table = fit_probe(vectors[known], labels, c).predict_proba(vectors[judged]).clip(min=1e-30).tolist()
            yield from ((index, dict(zip(names, row, strict=True))) for index, row in zip(judged, table, strict=True))
