"""The classifier as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from pellucid.errors import InputError
from pellucid.models.backbones import SMALL_ENCODER
from pellucid.selfexplain.evaluation import require_labels
from pellucid.selfexplain.recipe import fit_classifier
from pellucid.selfexplain.results import Classification
from pellucid.text.subwords import require_texts
from pellucid.training.trained import SEED


class SelfExplainEstimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`fit_classifier`, with the same settings, for `cross_val_score`, `GridSearchCV` and `Pipeline`.

    X is a list of texts, or a table with one column of them. After `fit`, `trained_.model` is the classifier.

    Example:
        cross_val_score(SelfExplainEstimator(frozen=True), texts, labels, scoring="f1_macro")
    """

    def __init__(
        self,
        backbone: str = SMALL_ENCODER,
        *,
        frozen: bool = False,
        epochs: int | None = None,
        batch_size: int = 32,
        learning_rate: float | None = None,
        seed: int = SEED,
    ) -> None:
        self.backbone, self.frozen, self.epochs = backbone, frozen, epochs
        self.batch_size, self.learning_rate, self.seed = batch_size, learning_rate, seed

    def fit(self, X: Any, y: Any) -> Self:
        labels = column_or_1d(y)
        self.trained_ = fit_classifier(_texts(X), require_labels(labels), **self.get_params())
        self.classes_: NDArray[Any] = np.unique(labels)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """[text, class], in the order of `classes_`."""
        check_is_fitted(self)
        model = self.trained_.model
        columns = [model.labels.index(label) for label in require_labels(self.classes_)]  # As text, 10 sorts before 2
        return model.logits(_texts(X)).double().softmax(1)[:, columns].numpy()

    def predict(self, X: Any) -> NDArray[Any]:
        places = self.predict_proba(X).argmax(1)
        predicted: NDArray[Any] = self.classes_[places]
        return predicted

    def explain(self, X: Any) -> list[Classification]:
        """Each text's label and evidence. The phrases that a display shows are really deleted."""
        check_is_fitted(self)
        return self.trained_.model.classify_many(_texts(X), verify_shown=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.one_d_array = True, True
        return tags


def _texts(X: Any) -> list[str]:
    if getattr(X, "ndim", 1) == 2:
        if X.shape[1] != 1:
            raise InputError(f"X has {X.shape[1]} columns. Give the one that holds the texts.")
        X = np.asarray(X)[:, 0]
    return require_texts(X)
