"""SelfExplain's settings. Importing them does not import torch."""

from typing import Literal

from pellucid.training.settings import Count, Settings, Share, Weight, Window

Ranking = Literal["lil", "lil_paper"]
"""`lil_paper` is the relevance r_j as the paper writes it, and `lil` its negative."""


class ConceptSettings(Settings):
    max_words: Count = 5
    vectors: Literal["output", "input"] = "output"
    """Whether a concept is the mean of its tokens at the encoder's last layer, or at its input."""


class SelfExplainSettings(Settings):
    max_tokens: Window = 96
    max_phrase_words: Count = 5
    neighbours: Count = 5
    """K, the number of concepts retrieved."""
    alpha: Weight = 0.1
    beta: Weight = 0.1
    refresh_steps: Count = 220
    dropout: Share = 0.1
