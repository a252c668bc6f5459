"""Parts of the `focus` group that steps take. They are apart from it, so that a new data set changes no step."""

from typing import Annotated, Literal

from pydantic import Field

from pellucid.pipeline.datasets import OwnData
from pellucid.pipeline.fields import ModelName
from pellucid.training.settings import Count, Settings, Weight


class OwnPairs(OwnData):
    like: Literal["dialogue", "news"] = "news"
    """Whose settings it takes."""


class BERTScoreSettings(Settings):
    backbone: ModelName
    layer: Count


class DialSettings(Settings):
    strengths: Annotated[list[Weight], Field(min_length=2)]
    contexts: Count | None
    backbone: ModelName
