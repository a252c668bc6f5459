"""The `focus` group of params.yaml."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from pellucid.focus.settings import FocusSettings, HighlightSettings
from pellucid.pipeline.datasets import NEWS, FocusDataset
from pellucid.pipeline.nesting import flatten
from pellucid.pipeline.own_data import OwnPairs
from pellucid.pipeline.schema.fields import Choices, ModelName, Named, fill_in, one_of, validated
from pellucid.training.settings import Count, Positive, Settings, TrainingSettings, Weight


class Task(Settings):
    """What news can have differently from dialogue."""

    train_size: Count | None
    highlight_size: Count | None
    dev_contexts: Count | None
    test_contexts: Count | None
    attribution_contexts: Count | None
    generation_contexts: Count | None
    backbone: ModelName
    model: FocusSettings
    fine_tuning: TrainingSettings
    highlights: HighlightSettings
    training: TrainingSettings
    keyword_training: TrainingSettings


class BERTScoreSettings(Settings):
    backbone: ModelName
    layer: Count


class DialSettings(Settings):
    strengths: Annotated[list[Weight], Field(min_length=2)]
    contexts: Count | None
    backbone: ModelName


class FocusParams(Task):
    own_data: Named[OwnPairs]
    datasets: Choices[Annotated[str, one_of(FocusDataset)]]
    split: Literal["dev", "test"]
    utterances: Count
    article_words: Count
    highlight_mixed_precision: bool
    news: Task
    keywords: Count
    attention_offsets: Choices[Positive]
    bertscore: BERTScoreSettings
    dial: DialSettings
    memory_mb: Positive

    @field_validator("news", mode="before")
    @classmethod
    def _fill_in_news(cls, news: Any, info: ValidationInfo) -> Any:
        if (base := validated(info.data, Task.model_fields)) is None:
            return Task.model_construct()  # That mistake is reported once
        return fill_in({"news": news}, base, lambda _: False)["news"]

    def is_news(self, dataset: str) -> bool:
        return self.own_data[dataset].like == "news" if dataset in self.own_data else dataset in NEWS

    def changes(self, dataset: str) -> dict[str, Any]:
        """A news set's values, by the keys that they stand in for."""
        values = self.news.model_dump(mode="json") if self.is_news(dataset) else {}
        groups = {f"focus.{key}": value for key, value in values.items()}
        return groups | flatten(groups)
