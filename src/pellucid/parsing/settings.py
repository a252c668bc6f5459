"""Which parser to use, and how the chart parser is built. Importing these does not import torch."""

from typing import Annotated, Literal

from pydantic import Field

from pellucid.training.settings import Count, Settings, Share


class ParserSettings(Settings):
    backend: Literal["chart", "stanza"] = "chart"
    folder: str | None = None
    """A retrained chart parser, or a folder of Stanza models. None means the backend's standard model."""


class ChartSettings(Settings):
    layers: Annotated[list[Count], Field(min_length=1)]
    """The frozen encoder's layers that the parser reads, counted from 1."""
    hidden_size: Count
    dropout: Share
