"""RCMD's settings. Importing them does not import torch."""

from typing import Annotated, Literal

from pydantic import Field

from pellucid.training.settings import Count, Positive, Settings, Window

Method = Literal["rcmd", "mean_pooling", "exact", "sinkhorn", "unbalanced"]
"""The transport plan between two texts' tokens."""

Fraction = Annotated[float, Field(ge=0, le=1)]


class RCMDSettings(Settings):
    max_tokens: Window = 128
    head: bool = False
    """A linear layer on the token vectors. It starts as the identity, so untrained it changes nothing."""


class PoolingSettings(Settings):
    """How a sentence-transformers model makes one vector of a text's tokens, in that library's names."""

    modes: tuple[Literal["cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"], ...] = ("mean",)
    include_prompt: bool = True
    layers: tuple[Literal["Normalize", "Identity", "Tanh", "ReLU", "GELU", "SiLU", "Sigmoid"], ...] = ()
    """What follows the pooling. A Dense layer goes by the name of its activation."""
    truncate_dim: Count | None = None


class TransportSettings(Settings):
    entropy: Annotated[float, Field(ge=0.005, le=10)] = 0.1
    """How far the Sinkhorn and unbalanced plans spread each token's mass. Below the limit, their kernel underflows."""
    marginal_penalty: Positive = 1.0
    """What the unbalanced plan pays for mass that it leaves unmoved."""


class AlignmentSettings(Settings):
    depths: Annotated[tuple[Fraction, ...], Field(min_length=1)] = (0.5, 1.0)
    """The layers whose cosines are averaged, from 0, the embeddings, to 1, the last."""
    centre: bool = True
    """Subtract the encoder's average word first, so that the thresholds mean the same for every encoder."""
    threshold: Fraction = 0.4
    """The cosine that partners must pass."""
    sharing_threshold: Fraction | None = 0.6
    """The cosine at which a leftover chunk may share another's partner. None allows no sharing. Words never share."""


class CostSettings(Settings):
    batch_sizes: Annotated[tuple[Count, ...], Field(min_length=1)] = (16, 32, 64, 128)
    tokens: Count = 32
    hidden_size: Count = 768
    lengths: Annotated[tuple[Window, ...], Field(min_length=1)] = (8, 16, 32, 64, 128)
    repeats: Count = 5
