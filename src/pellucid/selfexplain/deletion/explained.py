"""From a model's logits to the one number that evidence is about: a label's log odds, or a regression's value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor

from pellucid.errors import InputError
from pellucid.selfexplain.results import by_probability
from pellucid.selfexplain.settings import ProblemType


def log_odds(logits: Tensor, labels: Tensor) -> Tensor:
    """log(p / (1 - p)) of each row's label, from logits [..., label]. Unlike p, it does not saturate."""
    index = labels[..., None]
    return logits.gather(-1, index)[..., 0] - logits.scatter(-1, index, -torch.inf).logsumexp(-1)


@dataclass(frozen=True)
class Explained:
    """Which of a model's outputs the evidence is about."""

    problem_type: ProblemType = "single_label_classification"
    index: int | None = None
    """None is each text's likeliest label, or a regression's first value."""

    @classmethod
    def named(cls, label: str | None, labels: Sequence[str], problem_type: ProblemType) -> Self:
        if label is not None and label not in labels:
            raise InputError(f"The model has no label {label!r}. Choose from: {', '.join(labels)}.")
        return cls(problem_type, None if label is None else labels.index(label))

    def indices(self, logits: Tensor) -> Tensor:
        """[text], from logits [text, label]."""
        if self.index is None and self.problem_type != "regression":
            return logits.argmax(1)
        return torch.full((len(logits),), self.index or 0)

    def outputs(self, logits: Tensor, indices: Tensor) -> Tensor:
        """Each row's log odds or value [text]. Under a sigmoid, a logit is already the log odds."""
        if self.problem_type == "single_label_classification":
            return log_odds(logits.double(), indices)
        return logits.double().gather(1, indices[:, None])[:, 0]

    def prediction(self, logits: Tensor, labels: Sequence[str]) -> dict[str, Any]:
        """The fields of a `Classification` that one text's logits [label] decide."""
        indices = self.indices(logits[None])
        probabilities, label = {}, labels[int(indices)]
        if self.problem_type == "single_label_classification":
            probabilities = by_probability(labels, logits.softmax(0).tolist())
            predicted = [labels[int(logits.argmax())]]
        else:
            if self.problem_type == "multi_label_classification":
                probabilities = by_probability(labels, logits.sigmoid().tolist())
            predicted = [name for name, probability in probabilities.items() if probability > 0.5]
        return {
            "label": label,
            "probability": probabilities.get(label),
            "probabilities": probabilities,
            "problem_type": self.problem_type,
            "output": float(self.outputs(logits[None], indices)),
            "predicted": predicted,
        }


LIKELIEST = Explained()
