"""Settings of the reader and its re-ranker. Importing them does not import torch."""

from typing import Annotated, Literal

from pydantic import Field

from pellucid.training.settings import Count, Positive, Settings, Share, Weight, Window

WordType = Literal["common_nouns", "named_entities"]
QueryWeights = Literal["attention", "average"]


class QuestionSettings(Settings):
    context_sentences: Count = 20
    candidates: Annotated[int, Field(ge=2)] = 10


class ReaderSettings(Settings):
    embedding_size: Count = 384
    hidden_size: Count = 256
    dropout: Share = 0.1
    embedding_l2: Weight = 0.0001
    min_count: Count = 1
    """Words that the training questions' sentences hold less often are unknown."""
    unknown_slots: Count = 100
    """Embeddings for unknown words, which a question's distinct unknown words take in turn."""
    hidden_names: Share = 0.0
    """The share of names that each training batch reads as unknown, as a new book's will be."""
    query_weights: QueryWeights = "attention"
    """β, or a plain average in its place."""


class LanguageModelSettings(Settings):
    order: Annotated[int, Field(ge=2)] = 8
    estimator: Literal["auto", "lmplz", "builtin"] = "auto"


class WordClassSettings(Settings):
    classes: Annotated[int, Field(ge=2)] = 1000
    passes: Count = 10


class MiraSettings(Settings):
    epochs: Count = 30
    max_step: Positive = 0.01


class PretrainedSettings(Settings):
    backbone: Annotated[str, Field(min_length=1)]
    """A masked language model."""
    max_tokens: Window = 256
    """Its window, which holds the query and as much of the document's end as fits."""
    mixed_precision: bool = False
