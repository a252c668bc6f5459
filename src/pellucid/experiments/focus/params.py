"""The `focus` group of params.yaml."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from pellucid.experiments.focus.chat.settings import ChatParams
from pellucid.experiments.focus.datasets import CHAT_DATASETS, DATASETS, NEWS
from pellucid.experiments.focus.settings import BERTScoreSettings, DialSettings, OwnPairs
from pellucid.focus.settings import GenerationSettings, HighlightSettings
from pellucid.pipeline.fields import Choices, ModelName, Named, fill_in, one_of, validated
from pellucid.pipeline.own_systems import OwnSystem
from pellucid.pipeline.schema import ExperimentParams
from pellucid.training.settings import Count, Positive, Settings, TrainingSettings

TUNED_ON = DATASETS
"""Those that an encoder-decoder is fine-tuned on. Within the class, the name stands for the chat model's too."""


class Recipe(Settings):
    """How a generator and its steering are trained."""

    highlight_size: Count | None
    backbone: ModelName
    model: GenerationSettings
    fine_tuning: TrainingSettings
    highlights: HighlightSettings
    training: TrainingSettings
    keyword_training: TrainingSettings


class Variant(Recipe):
    """What news can have differently from dialogue."""

    train_size: Count | None
    dev_contexts: Count | None
    test_contexts: Count | None
    attribution_contexts: Count | None
    generation_contexts: Count | None


class OtherBackbone(Recipe):
    """The systems that the claims rest on again, on another generator and the same rows."""

    like: Literal["dialogue", "news"] = "news"
    """The sets that it runs on, and whose values it starts from."""
    repeated: bool = True
    """Whether it is trained again with the extra seeds."""


class FocusParams(Variant, ExperimentParams):
    DATASETS = DATASETS | CHAT_DATASETS

    own_data: Named[OwnPairs]
    datasets: Choices[Annotated[str, one_of(TUNED_ON)]]
    split: Literal["dev", "test"]
    utterances: Count
    article_words: Count
    highlight_mixed_precision: bool
    news: Variant
    other_backbones: dict[str, OtherBackbone] = Field(default_factory=dict)
    keywords: Count
    attention_offsets: Choices[Positive]
    bertscore: BERTScoreSettings
    dial: DialSettings
    memory_mb: Positive
    chat: ChatParams = ChatParams()
    own_systems: Named[OwnSystem] = Field(default_factory=dict)

    @field_validator("news", mode="before")
    @classmethod
    def _fill_in_news(cls, news: Any, info: ValidationInfo) -> Any:
        if (base := validated(info.data, Variant.model_fields)) is None:
            return Variant.model_construct()  # That mistake is reported once
        return fill_in({"news": news}, base)["news"]

    @field_validator("other_backbones", mode="before")
    @classmethod
    def _fill_in_backbones(cls, backbones: Any, info: ValidationInfo) -> Any:
        if not isinstance(backbones, dict):
            return backbones
        filled: dict[str, Any] = {}
        for name, changes in backbones.items():
            for_dialogue = isinstance(changes, dict) and changes.get("like") == "dialogue"
            base = info.data if for_dialogue else dict(info.data.get("news", {}))
            filled |= fill_in({name: changes}, validated(base, Recipe.model_fields))
        return filled

    def backbones_on(self, dataset: str) -> list[str]:
        return [name for name, other in self.other_backbones.items() if (other.like == "news") == self.is_news(dataset)]

    def is_news(self, dataset: str) -> bool:
        return self.own_data[dataset].like == "news" if dataset in self.own_data else dataset in NEWS

    def used_datasets(self) -> list[str]:
        return [*self.datasets, *self.chat.datasets]
