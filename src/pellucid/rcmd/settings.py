"""RCMD's settings. Importing them does not import torch."""

from typing import Literal

from pellucid.training.settings import Settings, Window

Method = Literal["rcmd", "exact", "mean_pooling"]


class RCMDSettings(Settings):
    max_tokens: Window = 128
    head: bool = False
    """A linear layer on the token vectors. It starts as the identity, so untrained it changes nothing."""
