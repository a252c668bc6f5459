"""SelfExplain's settings. Importing them does not import torch."""

from typing import Annotated, Literal

from pydantic import Field

from pellucid.training.settings import Count, Positive, Settings, Share, Weight, Window

Ranking = Literal["predicted_deletion", "lil", "lil_paper"]
"""The deletion head, the negative of the paper's relevance, and that relevance itself."""

Retrieval = Literal["distinctive", "words", "gil"]
"""Concepts are compared with the mean of the text's tokens or, under the paper's `gil`, with its sentence token.

`distinctive` searches only those that tell labels apart.
"""

Pooling = Literal["sentence_token", "mean"]
"""What the label is read from: the sentence token, as in the paper, or the direction of the mean of the tokens."""

ProblemType = Literal["single_label_classification", "multi_label_classification", "regression"]
"""What a model's outputs are, in the names of transformers: logits under a softmax, each under a sigmoid, or values."""

Evidence = Literal[
    "random", "lil_paper", "lil", "predicted_deletion", "random_for_gil", "gil", "random_for_lil_and_gil", "lil_and_gil"
]
"""What a fresh classifier can be trained on in place of the texts. Each has a random control of its own length."""

Budget = Annotated[float, Field(gt=0, le=1)]
"""A share of a text's words."""


class ConceptSettings(Settings):
    max_words: Count = 5
    vectors: Literal["context", "alone", "input"] = "context"
    """A concept is the mean of its tokens: as the encoder reads them in their sentence, or alone, or as embedded."""


class SelfExplainSettings(Settings):
    max_tokens: Window = 96
    max_phrase_words: Count = 5
    neighbours: Count = 5
    """K, the number of concepts retrieved."""
    alpha: Weight = 0.1
    beta: Weight = 0.1
    refresh_steps: Count = 220
    dropout: Share = 0.1
    layer_rate_factor: Positive = 10.0
    """The new layers' learning rate, as a multiple of the encoder's."""
    pooling: Pooling = "sentence_token"
    """Under `mean`, the label layer starts as a logistic regression on the pretrained encoder."""
    balanced: bool = False
    """Whether every label counts the same, however few its texts, in the loss and in choosing a checkpoint."""


class DeletionHeadSettings(Settings):
    hidden_size: Count = 128
    dropout: Share = 0.3


class AuditSettings(Settings):
    split: Literal["dev", "test"] = "test"
    size: Count | None = 300
    budgets: Annotated[tuple[Budget, ...], Field(min_length=1)] = (0.1, 0.2, 0.5)
    verify: Count = 5
    gradient_steps: Annotated[int, Field(ge=2)] = 50
    gradient_blank: Literal["pad", "mask"] = "mask"
